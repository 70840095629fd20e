#!/usr/bin/env bash
# The module exports its entry point and nothing else.
set -euo pipefail

diff <(echo wick_entry) <(nm --dynamic --defined-only --portability "$WICK_MODULE" | cut -d ' ' -f 1)
