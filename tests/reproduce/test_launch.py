"""What happens before anything is installed, in a copy of the clone whose path has spaces."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from reproduce.engine import environment
from tan_ntm_tf import TanNtmError
from tests.helpers import ROOT, write


@pytest.fixture
def clone(tmp_path):
    clone = tmp_path / "a clone"
    for folder in ("baselines", "benchmarks", "reproduce", "tan_ntm_tf"):
        shutil.copytree(ROOT / folder, clone / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, clone)
    return clone


@pytest.fixture
def shell(clone, tmp_path):
    """Runs a script with a Python that sees no installed package."""
    bare = write(tmp_path / "python", f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    bare.chmod(0o755)

    def run(name, *flags, python=bare, uv="exit 1"):
        write(tmp_path / "bin/uv", f"#!/bin/sh\n{uv}\n").chmod(0o755)
        command = ["bash", clone / "reproduce" / name, *flags]
        variables = {**os.environ, "PYTHON": str(python), "PATH": f"{tmp_path}/bin:{os.defpath}"}
        return subprocess.run(command, cwd="/", env=variables, capture_output=True, text=True)

    return run


@pytest.fixture
def steps(clone, monkeypatch):
    """The install commands, which are noted and not run. One fails while `fail` exists."""
    commands = []

    def call(command, **options):
        commands.append(command)
        write(clone / ".venv/bin/python", "")
        failing = (clone / "fail").read_text() if (clone / "fail").exists() else None
        return int("pip" in command and failing is not None and failing in str(command))

    monkeypatch.setattr(subprocess, "call", call)
    return commands


@pytest.mark.parametrize(
    ("name", "flag", "expected"),
    [
        ("table2.sh", "--help", "--vectors FILE"),
        ("../benchmarks/speed.sh", "--help", "beside LDA"),
        ("../benchmarks/speed.sh", "step --recorded", "PyTorch"),
        ("../benchmarks/quality.sh", "parts --recorded", "without smoothing"),
        ("table2.sh", "--recorded", "0.296"),
        ("table2.sh", "--recorded", "Does topic attention help?"),
        ("readings.sh", "--recorded", "Whole bag of words"),
        ("selection.sh", "--recorded", "Best of 30"),
        ("all.sh", "--recorded", "Table 4"),
        ("search.sh", "--recorded", "Trials on"),
    ],
)
def test_help_and_records_need_no_install_and_fit_80_columns(shell, clone, name, flag, expected):
    result = shell(name, *flag.split())
    assert (result.returncode, result.stderr) == (0, "")
    assert expected in result.stdout
    assert max(map(len, result.stdout.splitlines())) <= 80
    assert not (clone / ".venv").exists()


def test_one_new_file_in_baselines_is_a_new_row(shell, clone):
    write(clone / "baselines/my_model.py", 'import keras\n\nLABEL: str = "My model"\n')
    assert "my-model" in shell("table2.sh", "--help").stdout
    assert "My model" in shell("table3.sh", "--recorded").stdout


def test_one_new_line_of_settings_is_a_new_control(shell, clone):
    settings = clone / "reproduce/paper/settings.py"
    line = '    "mine": Variant("My variant", "top"),\n'
    write(
        settings, settings.read_text().replace("    # Our controls.", f"{line}    # Our controls.")
    )
    assert "variant" in shell("controls.sh", "--recorded", "--methods", "mine").stdout


def test_an_unknown_method_is_refused_before_the_install(shell, clone):
    result = shell("table2.sh", "--methods", "bert")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert not (clone / ".venv").exists()


def test_an_old_python_gives_way_to_uvs_or_is_named_with_the_remedy(shell, tmp_path):
    old = write(tmp_path / "old", '#!/bin/sh\n[ "$1" = --version ] && echo Python 3.9.6\n')
    old.chmod(0o755)
    assert (
        "0.296"
        in shell("table2.sh", "--recorded", python=old, uv=f"echo '{tmp_path}/python'").stdout
    )
    result = shell("table2.sh", python=old)
    assert result.returncode == 1
    assert "needs Python 3.11 to 3.13. It found Python 3.9.6" in result.stderr
    assert "PYTHON=" in result.stderr


def test_a_newer_python_leaves_the_install_to_the_one_that_uv_finds(clone, steps, monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 15, 0))
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(stdout="/found\n"))
    environment.ensure_environment(clone)
    assert steps[0][:4] == ["/found", "-I", "-m", "venv"]


def test_an_optional_part_comes_when_asked_for_and_may_fail(clone, steps, capsys):
    def installed(*parts):
        steps.clear()
        environment.ensure_environment(clone, parts)
        return [Path(command[-1]).stem for command in steps if "-r" in command]

    write(clone / "fail", "sentences.txt")
    assert installed() == ["uv", "requirements"]
    assert installed("sentences", "cluster") == ["sentences", "cluster"]
    assert "Only what needs it is left out" in capsys.readouterr().err
    assert installed("cluster") == []


def test_pip_takes_over_where_uv_fails(clone, steps):
    write(clone / ".venv/bin/uv", "")
    write(clone / "fail", "bin/uv")
    environment.ensure_environment(clone)
    wanted = [Path(command[0]).name for command in steps if clone / "requirements.txt" in command]
    assert wanted == ["uv", "python"]


def test_only_an_unfinished_or_outdated_install_is_repeated(clone, steps):
    def installs():
        environment.ensure_environment(clone)
        return sum("--clear" in command for command in steps)

    (clone / "fail").touch()
    with pytest.raises(TanNtmError, match="Check the network"):
        installs()
    (clone / "fail").unlink()
    assert (installs(), installs()) == (2, 2)
    write(clone / "requirements.txt", "numpy==3.0")
    assert installs() == 3
