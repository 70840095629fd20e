#!/usr/bin/env bash
# Runs the given test of wick-host serve, or tells meson to skip it.
set -euo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")"

if ! command -v node >/dev/null || [[ ! -f node_modules/.package-lock.json ]]; then
    echo 'needs Node and the packages that ./dev test installs with npm'
    [[ ${WICK_REQUIRE_ALL:-} == true ]] && exit 1
    exit 77
fi
exec node "$1"
