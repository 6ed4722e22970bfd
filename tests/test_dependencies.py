"""The wheel asks for no package that the library does not use."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
READ_AS_FILES = {"wordllama"}


def imported_modules():
    for path in (ROOT / "tan_ntm_tf").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def test_every_dependency_is_used():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = [*map(Requirement, project["dependencies"])]
    names = {each.name for each in wanted if not each.marker or each.marker.evaluate()}
    modules, owners = {*imported_modules()} - sys.stdlib_module_names, packages_distributions()
    used = {canonicalize_name(owner) for module in modules for owner in owners.get(module, [])}
    assert names - used == READ_AS_FILES
