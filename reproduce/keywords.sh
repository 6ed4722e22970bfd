#!/usr/bin/env bash
# The poster's table: keywords from topic surprisal, on other German texts than the poster's.
exec bash "$(dirname -- "$0")/launch.sh" keywords "$@"
