#!/bin/sh
# Stands for the runtime that your workspace builds.
exec node "$@"
