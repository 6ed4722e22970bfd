#!/usr/bin/env bash
# Lets people's labels play the reviewer, and holds the corrected shares to the true ones.
exec bash "$(dirname -- "$0")/launch.sh" review "$@"
