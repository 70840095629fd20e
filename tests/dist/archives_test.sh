#!/usr/bin/env bash
# archives_test.sh VERSION TARGET...: unpacks the archives in dist/, and uses each as its users
# would. `./dev dist --check` runs it, with the tools that it needs.
set -euo pipefail
root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
version=$1 targets=("${@:2}")
# shellcheck source=tests/install/checks.sh
source "$root/tests/install/checks.sh"
chmod 755 .
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
set -E

unpack() {
    if [[ $target == windows-* ]]; then
        python3 -m zipfile --extract "$root/dist/$1.zip" .
    else
        tar -xf "$root/dist/$1.tar.gz"
    fi
}

# run PROGRAM [ARGS] runs one of the target's. Paths are relative to the scratch folder.
run() {
    case $target in
    windows-*) "$root/release/wine" "$@" | tr -d '\r' ;;
    linux-aarch64) qemu-aarch64 -L /usr/aarch64-linux-gnu "$@" ;;
    linux-musl-*) in_bare_root --ro-bind /lib/ld-musl-x86_64.so.1{,} --proc /proc "$@" ;;
    *) "$@" ;;
    esac
}

# in_bare_root BWRAP_OPTION... PROGRAM [ARGS]: the root has the scratch folder and what is named.
in_bare_root() { bwrap --bind "$scratch" /here --chdir /here "$@"; }

# as_nobody BWRAP_OPTION... PROGRAM [ARGS]: with every folder read-only.
as_nobody() {
    local drop=()
    ((EUID != 0)) || drop=(setpriv --reuid 65534 --regid 65534 --clear-groups)
    "${drop[@]}" bwrap --unshare-user --ro-bind / / --unsetenv TMPDIR "$@"
}

# check_refusal TEXT COMMAND...
check_refusal() {
    local printed
    if printed=$("${@:2}" 2>&1) || [[ $printed != *"$1"* ]]; then
        printf 'expected a failure with:\n%s\nfound:\n%s\n' "$1" "$printed"
        return 1
    fi
}

# check_needs FILE PATTERN: it needs no library that the pattern does not match.
check_needs() {
    local needed
    needed=$(llvm-readobj --needed-libs "$1" | sed -n '/^NeededLibraries/,/^]/s/^  //p')
    [[ -n $needed ]]
    diff /dev/null <(sed -E "\,^($2)\$,Id" <<<"$needed")
}

# Before 2.34 glibc came as several files.
check_glibc_2_17() {
    check_needs "$1" 'lib(c|m|dl|rt|pthread|util)\.so\.[0-9]|ld-linux.*'
    local symbols
    symbols=$(llvm-nm --dynamic --undefined-only "$1" | awk '$1 == "U" { print $2 }')
    [[ -n $symbols ]]
    diff /dev/null <(sed -E '/@GLIBC_2\.([0-9]|1[0-7])(\.[0-9]+)?$/d' <<<"$symbols")
}

exports() {
    case $target in
    windows-*) llvm-readobj --coff-exports "$1" | sed -n 's/^ *Name: \(.\)/\1/p' ;;
    # Two names there are the linker's own, and have a second underscore.
    macos-*) llvm-objdump --macho --exports-trie "$1" | sed -n 's/^0x[0-9A-F]* *_\([^_]\)/\1/p' ;;
    *) llvm-nm --dynamic --defined-only --just-symbol-name "$1" ;;
    esac
}

module_is_small_and_self_contained() {
    (($(stat -c %s "$module") < 3000000))
    diff <(echo wick_entry) <(exports "$module")
    case $target in
    windows-*) check_needs "$module" 'kernel32\.dll|api-ms-win-crt-.*' ;;
    macos-*) check_needs "$module" '/usr/lib/libSystem\.B\.dylib|.*libwick\.dylib' ;;
    linux-musl-*) check_needs "$module" 'libc\.so' ;;
    *) for library in "$module" "$tree"/lib/*.so; do check_glibc_2_17 "$library"; done ;;
    esac
    # The C library's is faster than the one in zig's runtime.
    [[ $target != *linux-* || $(llvm-nm --dynamic --undefined-only "$module") == *' U memcpy'* ]]
    for library in wick xxhash zstd lz4 libdeflate; do
        grep -qi copyright "$tree/share/doc/wick/licenses/$library.txt"
    done
}

loader_exports_its_header() {
    diff <(grep -oE '\bwick_linked_\w+\(' "$tree/include/wick/linked_loader.h" | tr -d '(' | sort) \
        <(exports "$tree"/*/libwick-loader."${module##*.}" | sort)
}

symbols_name_the_source_of_the_entry() {
    unpack "$tree-debug"
    local address lookup=(llvm-symbolizer "--obj=$tree-debug/libwick.so.debug")
    case $target in
    windows-*)
        cp "$module" "$tree-debug"
        address=$(llvm-readobj --coff-exports "$module" | sed -n 's/^ *RVA: //p' | tail -n 1)
        lookup=(llvm-symbolizer --relative-address "--obj=$tree-debug/libwick.dll")
        ;;
    macos-*)
        address=0x$(llvm-nm "$module" | sed -n 's/ T _wick_entry//p')
        lookup=(llvm-symbolizer "--obj=$module" "--dsym-hint=$tree-debug/libwick.dylib.dSYM")
        ;;
    *) address=0x$(llvm-nm --dynamic "$module" | sed -n 's/ T wick_entry//p') ;;
    esac
    [[ $("${lookup[@]}" "$address") == *entry.c:[1-9]* ]]
    [[ $(llvm-nm "$module" 2>&1) != *engine_create* ]]
}

# An arm64 Mac refuses code whose pages do not have the hashes in its signature.
signature_is_valid() { python3 "$root/tests/dist/mach_o_signature.py" "$module" "$tree"/lib/*.dylib; }

hosts_compile_as_c99() {
    local source
    mkdir "$target"
    for source in "$root"/host-stub/examples/{minimal,live}.c "$root/tests/dist/packs.c"; do
        "$root/build-dist/$target/bin/cc" -std=c99 -pedantic-errors -Wall -Wextra -Werror \
            -I "$tree/include" "$source" -o "$target/$(basename "$source" .c)$exe"
    done
}

hosts_light_and_swap() {
    check_minimal run "$target/minimal$exe" "$module"
    check_minimal run "$target/live$exe" "$module"
    run "$target/packs$exe" "$module" write "$target"/{default,fast,small}.wickworld
}

cmake_finds_it() {
    local system=Linux
    [[ $target != windows-* ]] || system=Windows
    CC=$root/build-dist/$target/bin/cc cmake -S "$root/tests/install/cmake" -B "$target/cmake" \
        "-DCMAKE_SYSTEM_NAME=$system" "-DCMAKE_PREFIX_PATH=$scratch/$tree" >/dev/null
    cmake --build "$target/cmake" >/dev/null
    [[ $target != windows-* ]] || cp "$tree"/bin/*.dll "$target/cmake"
    check_minimal run "$target/cmake/server$exe" "$target/cmake/${module##*/}"
    run "$target/cmake/linked$exe" "$module"
    run "$target/cmake/linked-static$exe" "$module"
}

a_user_who_can_write_nowhere_swaps() {
    check_refusal 'Read-only' as_nobody touch /tmp/probe
    check_minimal as_nobody --proc /proc --unshare-pid "$target/live" "$module"
    local full='(Read-only file system)'
    check_refusal "from memory (no /proc), nor from /tmp $full, nor from $tree/lib/wick/ $full" \
        as_nobody --tmpfs /proc --remount-ro /proc "$target/live" "$module"
}

# The root has glibc's own files, and no other library.
host_runs_with_nothing_installed() {
    check_glibc_2_17 "$tree/bin/wick-host"
    local file glibc=(--proc /proc --tmpfs /tmp)
    for file in $(ldd "$tree/bin/wick-host" | grep -o '/[^ ]*'); do
        glibc+=(--ro-bind "$file" "$file")
    done
    local host=(in_bare_root "${glibc[@]}" "$tree/bin/wick-host")
    "${host[@]}" demo >/dev/null
    [[ $(head -c 4 wick-demo.png) == $'\x89PNG' ]]
    cp -R "$root/tests/worlds/unlit" world
    python3 -m zipfile --create world.zip world
    "${host[@]}" pack world.zip --out zipped.wickworld >/dev/null
    "${host[@]}" relight world >/dev/null
    "${host[@]}" verify world >/dev/null
    cp "$root/host-stub/examples/keep.scene" .
    "${host[@]}" plane keep.scene --scale 1 >/dev/null
}

packs_of_every_platform_open() { run "$target/packs$exe" "$module" read ./*/{default,fast,small}.wickworld; }

other_platforms_modules_are_refused() {
    local other
    for other in wick-*[0-9]/lib/wick/*; do
        # One processor's modules for glibc and musl have the same format.
        [[ $other == "$module" || ($target == linux*x86_64 && $other == *linux*x86_64/*) ]] ||
            check_refusal 'a library for' run "$target/minimal$exe" "$other"
    done
}

choose() {
    target=$1 tree=wick-$version-$1 exe=
    [[ $target != windows-* ]] || exe=.exe
    [[ -d $tree ]] || unpack "$tree"
    module=$(echo "$tree"/lib/wick/libwick.*)
}

passed=0
check() {
    local step
    for step; do
        echo "archives: $target: ${step//_/ }"
        "$step"
        passed=$((passed + 1))
    done
}

(cd "$root/dist" && sha256sum --check --quiet SHA256SUMS)
for name in "${targets[@]}"; do
    choose "$name"
    check module_is_small_and_self_contained loader_exports_its_header
    check symbols_name_the_source_of_the_entry
    case $target in
    host-*) check host_runs_with_nothing_installed ;;
    macos-aarch64) check hosts_compile_as_c99 signature_is_valid ;;
    macos-*) check hosts_compile_as_c99 ;;
    *) check hosts_compile_as_c99 hosts_light_and_swap ;;
    esac
    [[ $target != linux-x86_64 && $target != windows-* ]] || check cmake_finds_it
    [[ $target != linux-x86_64 ]] || check a_user_who_can_write_nowhere_swaps
done
for name in "${targets[@]}"; do
    choose "$name"
    [[ $target == host-* || $target == macos-* ]] ||
        check packs_of_every_platform_open other_platforms_modules_are_refused
done
echo "archives: $passed passed, 0 failed"
