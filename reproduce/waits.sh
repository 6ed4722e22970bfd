#!/usr/bin/env bash
# What a user waits for: small commands, a large report and a large corpus. Run it on an idle machine.
exec bash "$(dirname -- "$0")/launch.sh" waits "$@"
