#!/usr/bin/env bash
# What a fit loses by learning from a sample of a large corpus.
exec bash "$(dirname -- "$0")/launch.sh" sample "$@"
