#!/usr/bin/env bash
# Times our tool, on an idle machine. Without an argument, it lists the benchmarks.
exec bash "$(dirname -- "$0")/../reproduce/launch.sh" --package benchmarks speed "$@"
