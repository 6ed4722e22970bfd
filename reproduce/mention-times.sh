#!/usr/bin/env bash
# Times fit and transform with and without mentions, and with their tones.
exec bash "$(dirname -- "$0")/launch.sh" mention-times "$@"
