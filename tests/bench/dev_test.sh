#!/usr/bin/env bash
# Checks how ./dev deals with missing packages, on a PATH of stand-ins, and how it counts tests.
set -euo pipefail

root=$WICK_TESTS/..
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/bin"
unset WICK_REQUIRE_ALL

# expect STATUS TEXT COMMAND...
expect() {
    local printed status=0
    printed=$("${@:3}" 2>&1) || status=$?
    [[ $status == "$1" && $printed == *"$2"* ]] && return
    printf 'expected status %s and:\n%s\nfound status %s and:\n%s\n' "$1" "$2" "$status" "$printed"
    exit 1
}

stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"$scratch/bin/$1"
    chmod +x "$scratch/bin/$1"
}

dev() { CC=cc CXX=c++ PATH=$scratch/bin "$root/dev" "$@"; }

# count RESULT OUTPUT: the summary of a run of one test program.
count() {
    printf '{"name": "demo", "result": "%s", "stdout": "%s"}\n' "$1" "$2" >"$scratch/log"
    python3 "$root/.ci/count-tests.py" "$scratch/log"
}

for program in bash cat dirname env readlink; do
    ln -s "$(command -v "$program")" "$scratch/bin"
done
for program in cc ninja python3; do
    stand_in "$program" 'exit 1'
done
stand_in pkg-config 'case "$*" in *jansson) exit 1 ;; esac'

expect 2 "unknown command 'tset'" dev tset
expect 2 "takes address or thread, not 'memory'" dev test --sanitize memory
expect 2 '--clang and --aarch64 exclude each other' dev test --clang --aarch64
expect 2 '--aarch64 and --sanitize exclude' dev test --sanitize thread --aarch64
expect 2 'absent.c: no such file' dev lint absent.c
expect 2 'with their headers: meson jansson' dev demo

stand_in dpkg-query 'exit 1'
stand_in sudo 'exec "$@"'
stand_in apt-get 'echo "apt-get $*"; case "$*" in install*) exit 100 ;; esac'
expect 2 $'apt-get: meson libjansson-dev\napt-get update' dev test
expect 2 $'recommends meson libjansson-dev\ndev: could not install' dev host --help
WICK_REQUIRE_ALL=true expect 2 $'apt-get: meson libjansson-dev g++ mandoc git cmake\n' dev test

passed='[ RUN      ] one\n[       OK ] one\n'
skipped='[ RUN      ] two\nno data\n[  SKIPPED ] two\n[  SKIPPED ] 1 test(s)\n[  SKIPPED ] two\n'
expect 0 $'skipped: demo: two (no data)\n1 passed, 0 failed, 1 skipped' count OK "$passed$skipped"
expect 0 '1 passed, 0 failed, 0 skipped' count OK 'no cmocka here'
expect 1 $'failed: demo: two\n1 passed, 1 failed' count FAIL "${passed}[ RUN      ] two"
expect 1 $'failed: demo\n1 passed, 1 failed' count FAIL "${passed}a leak"
expect 1 'no test ran' python3 "$root/.ci/count-tests.py" "$scratch/absent"
