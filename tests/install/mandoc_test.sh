#!/usr/bin/env bash
# The manual page is valid mdoc, down to matters of style.
set -euo pipefail

if ! command -v mandoc >/dev/null; then
    echo 'mandoc is not installed'
    [[ ${WICK_REQUIRE_ALL:-} == true ]] && exit 1
    exit 77
fi
mandoc -Tlint "$WICK_TESTS/../docs/wick-host.1"
