#!/usr/bin/env bash
# Runs a test that is a Node script.
exec "$TICKWISE_RUNTIMES/node24/bin/node" "$@"
