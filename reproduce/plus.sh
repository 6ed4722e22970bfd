#!/usr/bin/env bash
# Our recipe, tan-plus, with its ablations and encoders. It is no table of the paper's.
exec bash "$(dirname -- "$0")/launch.sh" plus "$@"
