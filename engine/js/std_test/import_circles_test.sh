#!/usr/bin/env bash
# No module of the library may require itself through others, at load or later: it would see one of
# them half made. tsort fails on a circle, and names its modules.
set -euo pipefail
cd engine/js/lib
imports=$(grep -Ro --include='*.js' "require('[^']*')" . |
  sed -E "s|^\./(.*)\.js:require\('(.*)'\)$|\1 \2|")
grep -qx 'node/boot node/process' <<<"$imports"
tsort <<<"$imports" >/dev/null
