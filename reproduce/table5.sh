#!/usr/bin/env bash
# Table 5: keyphrase generation by TAKG, with its own topic model and with W-TAN and T-TAN.
exec bash "$(dirname -- "$0")/launch.sh" table5 "$@"
