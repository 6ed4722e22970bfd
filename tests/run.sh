#!/usr/bin/env bash
# Installs what is needed, then runs ruff, shellcheck, deno lint, import-linter, mypy and pytest. Arguments go to pytest.
# Tests on real data skip unless TAN_NTM_DATA names a data folder (see docs/data.md).
# Those of the report skip unless chromium is on the PATH.
# Those of real sentence models skip unless TAN_NTM_DOWNLOADS is 1 (115 MB) or all (600 MB).
# Those of the other backends skip unless TAN_NTM_BACKENDS names a Python with torch and jax.
set -eu

if [ -n "${TAN_NTM_DATA:-}" ]; then
    TAN_NTM_DATA=$(CDPATH='' cd -- "$TAN_NTM_DATA" && pwd)
fi
CDPATH='' cd -- "$(dirname -- "$0")/.."
bash reproduce/launch.sh install checks

.venv/bin/ruff check .
.venv/bin/ruff format --check .
if [ -x .venv/bin/shellcheck ]; then # it has no wheel for ARM Linux
    .venv/bin/shellcheck reproduce/*.sh reproduce/engine/*.sh benchmarks/*.sh tests/run.sh .ci/run
fi
DENO_NO_UPDATE_CHECK=1 .venv/bin/deno lint --quiet --rules-include=no-undef,eqeqeq,no-eval \
    tan_ntm_tf/apps/topics/report/page
.venv/bin/lint-imports --no-cache
.venv/bin/python -m mypy
# Small models gain nothing from a second thread, so two files run side by side.
OMP_NUM_THREADS=1 .venv/bin/python -m pytest \
    --numprocesses 2 --dist loadfile --no-loadscope-reorder "$@"
