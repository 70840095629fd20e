#!/usr/bin/env bash
# example_test.sh PROGRAM: checks what examples/minecraft.c prints, and that it stays short.
set -euo pipefail

# An array takes 2,050 bytes with its length. At first the 18 sections each have one of sky light.
# Then the torch lights three sections of chunk 0, and does not reach chunk 1. Before the arrays come
# x, z and, in 1.16.5, a flag and four varints. 1.21.4 has four arrays of longs and two counts.
diff - <("$1" "$WICK_MODULE") <<END
player 0, chunk 0: $((18 * 2050 + 2 + 1 + 3 + 1 + 1 + 3)) bytes
player 0, chunk 1: $((18 * 2050 + 2 + 1 + 3 + 1 + 1 + 3)) bytes
player 1, chunk 0: $((18 * 2050 + 2 + 9 + 1 + 1 + 9 + 2)) bytes
player 1, chunk 1: $((18 * 2050 + 2 + 9 + 1 + 1 + 9 + 2)) bytes
player 0, chunk 0: $((3 * 2050 + 2 + 1 + 4)) bytes
player 1, chunk 0: $((3 * 2050 + 2 + 1 + 9 + 1 + 1 + 2)) bytes
END

status=0
printed=$("$1" /absent/libwick.so 2>&1) || status=$?
[[ $status == 1 && $printed == /absent/libwick.so:* ]]

(($(wc -l <"$WICK_TESTS/../host-stub/examples/minecraft.c") < 80))
