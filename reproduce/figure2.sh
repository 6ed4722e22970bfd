#!/usr/bin/env bash
# Figure 2: matching topics of ProdLDA and T-TAN on AG News. Reuses Table 2's runs.
exec bash "$(dirname -- "$0")/launch.sh" figure2 "$@"
