#!/usr/bin/env bash
# Prints versions and devices, and compares one step on the GPU with the same step on the CPU.
exec bash "$(dirname -- "$0")/launch.sh" check "$@"
