#!/usr/bin/env bash
# Times the fast path against the literal model and two yardsticks. Run it on an idle machine.
exec bash "$(dirname -- "$0")/launch.sh" speed "$@"
