#!/usr/bin/env bash
# Bazel's own Python rules would need a download.
PYTHONDONTWRITEBYTECODE=1 exec "$@"
