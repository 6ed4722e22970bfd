#!/usr/bin/env bash
# tan-plus against BERTopic, FASTopic, tomotopy's LDA and NMF. It installs them into .venv-peers.
exec bash "$(dirname -- "$0")/launch.sh" peers "$@"
