#!/usr/bin/env bash
# Table 1: the sizes of the corpora. Trains nothing.
exec bash "$(dirname -- "$0")/launch.sh" table1 "$@"
