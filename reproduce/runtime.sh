#!/usr/bin/env bash
# Section 5.3.2: the time of a forward pass. Trains nothing; run it on an idle machine.
exec bash "$(dirname -- "$0")/launch.sh" runtime "$@"
