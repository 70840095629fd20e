#!/usr/bin/env bash
# install_test.sh BUILD BINDIR LIBDIR MANDIR COMPILER...: installs the build under a DESTDIR, and
# uses it there and after a move.
set -euo pipefail
build=$1 bindir=$2 libdir=$3 mandir=$4 compiler=("${@:5}")
root=$WICK_TESTS/..
# shellcheck source=tests/install/checks.sh
source "$WICK_TESTS/install/checks.sh"

stage=$scratch/stage
meson install -C "$build" --no-rebuild --quiet --destdir "$stage"
export PKG_CONFIG_LIBDIR=$stage$libdir/pkgconfig PKG_CONFIG_PATH=
variable() { pkg-config "--variable=$1" wick; }

# These and nothing else.
diff <(cd "$stage" && find . ! -type d | cut -c 2- | sort) <(
    {
        printf '%s\n' "$bindir/wick-host" "$libdir/pkgconfig/wick.pc" "$(variable module)" \
            "$mandir/man1/wick-host.1" "$libdir"/libwick-loader.{a,so} \
            "$libdir"/cmake/wick/wick-config{,-version}.cmake
        for header in "$root"/abi/wick/{,library/}*.h; do
            echo "$(variable includedir)/${header#"$root/abi/"}"
        done
    } | sort
)
diff <(echo "wick-host $(pkg-config --modversion wick)") <("$stage$bindir/wick-host" --version)

# The flags lead to the staged headers, and link nothing of Wick's.
module=$(variable module)
read -ra flags < <(PKG_CONFIG_SYSROOT_DIR=$stage PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 \
    pkg-config --cflags --libs wick)
[[ ${flags[*]} == *"-I$stage/"* && ${flags[*]} != *-lwick* ]]
"${compiler[@]}" "$root/host-stub/examples/minimal.c" "${flags[@]}" -o minimal
check_minimal ./minimal "$stage$module"

scene=(plane "$root/host-stub/examples/keep.scene" --scale 1)
check_module "$stage$module" "$stage$bindir/wick-host" "${scene[@]}"
mv "$stage" 'moved away'
ln -s "$scratch/moved away$bindir/wick-host" linked
check_module "moved away$module" ./linked "${scene[@]}"

if command -v cmake >/dev/null; then
    cmake -S "$WICK_TESTS/install/cmake" -B cmake \
        "-DCMAKE_PREFIX_PATH=$scratch/moved away${bindir%/*}" >/dev/null
    cmake --build cmake >/dev/null
    check_minimal cmake/server cmake/libwick.so
    cmake/linked cmake/libwick.so
    cmake/linked-static cmake/libwick.so
else
    [[ ${WICK_REQUIRE_ALL:-} != true ]]
fi
