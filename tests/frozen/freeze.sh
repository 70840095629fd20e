#!/usr/bin/env bash
# Freezes the ABI whose version is in base.h: copies its headers, and records what the module and
# wick-host save.
# It replaces that version's folder, so never run it for a version that has been published.
set -euo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.."

number() { sed -n "s/^#define WICK_ABI_$1 \([0-9]*\)U$/\1/p" abi/wick/base.h; }
release=$(number MAJOR).$(number MINOR)
folder=tests/frozen/$release build=${1:-build}

rm -rf -- "$folder"
mkdir -- "$folder"
cp -R abi/wick "$folder"
grep -qxF "$release" tests/frozen/releases.txt || echo "$release" >>tests/frozen/releases.txt

[[ -f $build/build.ninja ]] || meson setup "$build"
ninja -C "$build" module/libwick.so host-stub/wick-host tests/frozen/record
"$build/tests/frozen/record" "$build/module/libwick.so" "$folder"

"$build/host-stub/wick-host" pack tests/worlds/paper-26.1 --out "$folder/paper-26.1.wickworld"
cp -R tests/worlds/beside-missing "$folder/pasted"
"$build/host-stub/wick-host" paste "$folder/pasted" tests/worlds/old-table/table.schem 24 16 24
rm -- "$folder/pasted/session.lock"
