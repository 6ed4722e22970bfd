#!/usr/bin/env bash
# T-TAN under other readings of the paper's text, each beside the plain run with the same seed.
exec bash "$(dirname -- "$0")/launch.sh" readings "$@"
