#!/usr/bin/env bash
# Finds a Python and hands `launch.sh SCRIPT [FLAGS]` to reproduce/__main__.py.
# `launch.sh --package NAME …` hands the rest to that package instead.
# Written for macOS's bash 3.2. The working directory stays the caller's, for the paths in FLAGS.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
package=reproduce
if [ "${1:-}" = --package ]; then
    package=$2
    shift 2
fi
if [ -n "${PYTHON:-}" ]; then
    candidates=("$PYTHON")
else
    candidates=(python3 python3.12 python3.11 python3.13 python)
fi

start() {
    exec "$1" -I -c 'import runpy, sys; sys.path.insert(0, sys.argv.pop(1))
runpy.run_module(sys.argv.pop(1), run_name="__main__")' "$root" "$package" "${@:2}"
}

# The first two have a wheel of every pin. A newer Python leaves the install to another if it must.
for wanted in 'in ((3, 11), (3, 12))' '> (3, 12)'; do
    for python in "${candidates[@]}"; do
        if "$python" -c "import sys; sys.exit(not sys.version_info[:2] $wanted)" 2>/dev/null; then
            start "$python" "$@"
        fi
    done
done

if python=$(bash "$root/reproduce/engine/find_python.sh" "${candidates[0]}"); then
    start "$python" "$@"
fi
found=$("${candidates[0]}" --version 2>&1) || found="no ${candidates[0]}"
echo "Error: This needs Python 3.11 to 3.13. It found $found, and could not fetch another." >&2
echo "Install one from python.org, or name it: PYTHON=/path/to/python3.12 bash …" >&2
exit 1
