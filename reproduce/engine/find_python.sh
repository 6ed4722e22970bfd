#!/usr/bin/env bash
# Prints the path of a Python 3.12, which uv finds or downloads. Any Python, as $1, can fetch uv.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
own=$root/.venv-uv
uv=$(command -v uv || echo "$own/bin/uv")
if [ ! -x "$uv" ]; then
    "$1" -m venv "$own" >&2
    "$own/bin/python" -m pip install --quiet --requirement "$root/reproduce/pins/uv.txt" >&2
fi

export UV_PYTHON_INSTALL_DIR=$own/pythons
if ! "$uv" python find --system --no-project 3.12 2>/dev/null; then
    echo "Downloading Python 3.12 into $own, once." >&2
    "$uv" python install --quiet --no-bin 3.12 >&2
    "$uv" python find --system --no-project 3.12
fi
