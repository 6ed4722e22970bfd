#!/usr/bin/env bash
# The default model of tan-ntm fit, with each of its parts left out.
exec bash "$(dirname -- "$0")/launch.sh" plus "$@"
