#!/usr/bin/env bash
# Scores and times `tan-ntm keywords find` beside YAKE and KeyBERT.
exec bash "$(dirname -- "$0")/launch.sh" keyword-rivals "$@"
