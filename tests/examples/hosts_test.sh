#!/usr/bin/env bash
# hosts_test.sh NAME [PROGRAM | --cannot-load]: checks what the host in C++ or Rust prints.
set -euo pipefail
name=$1 program=${2:-}

if [[ $program == --cannot-load ]]; then
    echo 'a host from plain rustc cannot load a sanitized or cross-built module'
    exit 77
elif [[ -z $program ]]; then
    echo "meson found no compiler for $name"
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

# The samples lie at x = 1, 17, 33 and 49, and lanterns of 15 at x = 15 and 63: 14, 2, 18 and 14
# steps away. Each sample is the fourth cell of water from the top, and each of those costs 1.
palettes() {
    local row="$((24 * 24)) chunks, block 1 sky 11, block 13 sky 11, block 0 sky 11, block 1 sky 11"
    echo "the engine's workers: $row"
    echo "the host's threads: $row"
}

printed=$("$program" "$WICK_MODULE")
diff <("$name") - <<<"$printed"

# A module that cannot be opened is an error that names it, and no crash.
status=0
printed=$("$program" /absent/libwick.so 2>&1) || status=$?
diff <(echo "1 $name: /absent/libwick.so") - <<<"$status ${printed%%.so:*}.so"
