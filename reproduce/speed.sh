#!/usr/bin/env bash
# Times a training step of the literal model against the fast path. Run it on an idle machine.
exec bash "$(dirname -- "$0")/launch.sh" speed "$@"
