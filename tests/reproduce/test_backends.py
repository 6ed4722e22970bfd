"""The models train on Keras's other backends, where TensorFlow cannot be imported.

TAN_NTM_BACKENDS names a Python that has this project's requirements, torch and jax.
"""

import os
import subprocess

import pytest

from reproduce.catalogue import TABLE_2, TABLE_3, TABLE_4
from reproduce.records import read_records
from tests.helpers import ROOT

PROGRAM = """
import sys
sys.modules["tensorflow"] = None
from reproduce.__main__ import main
from reproduce.paper import settings
settings.DEMO_STEPS = 240
from reproduce.scripts import SCRIPTS, TABLE_SCRIPTS
TABLE_SCRIPTS[:] = [SCRIPTS[name] for name in ("table2", "table3", "table4", "controls")]
sys.exit(main("all", *sys.argv[1:]))
"""


@pytest.mark.parametrize("backend", ["torch", "jax"])
def test_the_papers_models_learn_planted_topics(backend, tmp_path):
    if not (python := os.environ.get("TAN_NTM_BACKENDS")):
        pytest.skip("needs TAN_NTM_BACKENDS, a Python with torch and jax")
    flags = ["--profile", "demo", "--datasets", "planted", "--out", tmp_path]
    methods = [*{*TABLE_2, *TABLE_3, *TABLE_4} - {"lda"}, "constant-query"]
    command = [python, "-c", PROGRAM, *map(str, flags), "--methods", *methods]
    subprocess.run(command, cwd=ROOT, env={**os.environ, "KERAS_BACKEND": backend}, check=True)
    records = read_records(tmp_path / "demo")
    assert [record["versions"]["backend"] for record in records] == [backend] * len(methods)
    assert min(record["accuracy"]["latent"] for record in records) > 80  # chance is 20
