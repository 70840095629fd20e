#!/usr/bin/env bash
# hosts_test.sh [PROGRAM]: checks what the host in C++ prints.
set -euo pipefail
program=${1:-}

if [[ -z $program ]]; then
    echo "meson found no compiler for C++"
    [[ ${WICK_REQUIRE_ALL:-} == true ]] && exit 1
    exit 77
fi

# The row is x = 12 to 19. The torch of 14 stands at x = 14, and each step costs 1. The roof covers
# x = 10 to 21 and the world's whole depth, so the nearest sky is at x = 9 or at x = 22.
columns() {
    local dark='block 0 0 0 0 0 0 0 0, sky 15 15 15 15 15 15 15 15'
    echo "loaded: $dark"
    echo 'edited: block 12 13 14 13 12 11 10 9, sky 12 11 10 9 9 10 11 12'
    echo "undone: $dark"
}

printed=$("$program" "$WICK_MODULE")
diff <(columns) - <<<"$printed"

# A module that cannot be opened is an error that names it, and no crash.
status=0
printed=$("$program" /absent/libwick.so 2>&1) || status=$?
diff <(echo "1 columns: /absent/libwick.so") - <<<"$status ${printed%%.so:*}.so"
