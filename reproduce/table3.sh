#!/usr/bin/env bash
# Table 3: accuracy of a linear classifier on each model's features. Reuses Table 2's runs.
exec bash "$(dirname -- "$0")/launch.sh" table3 "$@"
