#!/usr/bin/env bash
# Renders the committed records into README.md and docs/.
exec bash "$(dirname -- "$0")/launch.sh" docs "$@"
