#!/usr/bin/env bash
# Every table and figure. Each model is trained once.
exec bash "$(dirname -- "$0")/launch.sh" all "$@"
