#!/usr/bin/env bash
# The module exports its entry point and nothing else.
set -euo pipefail

diff <(echo wick_entry) <(nm --dynamic --defined-only --portability "$WICK_MODULE" | cut -d ' ' -f 1)

# It has zstd's experimental calls inside it, as zstd's manual demands.
if nm --dynamic --undefined-only "$WICK_MODULE" | grep ' U ZSTD'; then
    exit 1
fi
