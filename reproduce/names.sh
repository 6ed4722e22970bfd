#!/usr/bin/env bash
# Prints the names of topics with some of their texts, in a random order, for a reader to judge.
exec bash "$(dirname -- "$0")/launch.sh" names "$@"
