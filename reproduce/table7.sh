#!/usr/bin/env bash
# Table 7: the keyphrases of sample posts. It uses the models of table5.sh.
exec bash "$(dirname -- "$0")/launch.sh" table7 "$@"
