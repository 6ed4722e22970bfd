#!/usr/bin/env bash
# A fit's time beside other tools', and a fresh clone's first command. Run it on an idle machine.
exec bash "$(dirname -- "$0")/launch.sh" rivals "$@"
