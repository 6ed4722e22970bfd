#!/usr/bin/env bash
# What tan-ntm fit says that texts mention, against the codes that people gave them.
exec bash "$(dirname -- "$0")/launch.sh" mentions "$@"
