#!/usr/bin/env bash
# How much keeping the best of many runs adds to a score: ten seeds of T-TAN and of ProdLDA.
exec bash "$(dirname -- "$0")/launch.sh" selection "$@"
