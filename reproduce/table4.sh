#!/usr/bin/env bash
# Table 4: NPMI of TAN-NTM's five variants. Reuses Table 2's runs.
exec bash "$(dirname -- "$0")/launch.sh" table4 "$@"
