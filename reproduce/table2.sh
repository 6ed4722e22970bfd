#!/usr/bin/env bash
# Table 2: NPMI of eight methods on three data sets. It states its expected time, and resumes.
#   --recorded        our table, at once
#   --profile demo    every method on 300 news stories, offline, in minutes
exec bash "$(dirname -- "$0")/launch.sh" table2 "$@"
