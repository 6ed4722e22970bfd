"""pyproject.toml names the packages that we import, and asks for no other."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.helpers import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
OURS = ("tan_ntm_tf", "baselines", "reproduce", "benchmarks")
READ_AS_FILES = {"wordllama"}
NOT_INSTALLED = {"umap": "umap-learn"}  # and named otherwise than its module


def imported_modules(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def imported_packages(*folders):
    modules = {module for folder in folders for module in imported_modules(folder)}
    owners = packages_distributions()
    return {
        canonicalize_name(owner)
        for module in modules - sys.stdlib_module_names - {*OURS}
        for owner in owners.get(module, [NOT_INSTALLED.get(module, module)])
    }


def test_every_dependency_is_used():
    wanted = map(Requirement, PROJECT["dependencies"])
    names = {each.name for each in wanted if not each.marker or each.marker.evaluate()}
    assert names - imported_packages("tan_ntm_tf") == READ_AS_FILES


def test_every_import_is_declared():
    extras = (line for lines in PROJECT["optional-dependencies"].values() for line in lines)
    rivals = re.findall(r"^\w.*", (ROOT / "benchmarks/rivals.txt").read_text(), re.MULTILINE)
    declared = {Requirement(line).name for line in [*PROJECT["dependencies"], *extras, *rivals]}
    assert imported_packages(*OURS) <= declared
