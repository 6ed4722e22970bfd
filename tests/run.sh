#!/usr/bin/env bash
# Installs what is needed, then runs ruff, shellcheck, deno lint, import-linter, mypy and pytest. Arguments go to pytest.
# Some tests skip without real data, chromium or downloads: see "Tests" in docs/architecture.md.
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
