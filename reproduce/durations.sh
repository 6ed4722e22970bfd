#!/usr/bin/env bash
# Times the demo of each script. Run it on an idle machine.
exec bash "$(dirname -- "$0")/launch.sh" durations "$@"
