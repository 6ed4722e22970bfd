#!/usr/bin/env bash
# Scores our tool beside others. Without an argument, it lists the benchmarks.
exec bash "$(dirname -- "$0")/../reproduce/launch.sh" --package benchmarks quality "$@"
