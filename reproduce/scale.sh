#!/usr/bin/env bash
# Time and memory on a generated corpus of Yelp's size. Run it on an idle machine.
exec bash "$(dirname -- "$0")/launch.sh" scale "$@"
