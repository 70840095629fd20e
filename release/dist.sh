#!/usr/bin/env bash
# Makes the release archives in dist/; docs/platforms.md describes them. `dev` sources this file.
# shellcheck disable=SC2034,SC2154 # it shares its variables with dev and the other scripts here

# shellcheck source=release/toolchain.sh
source "$root/release/toolchain.sh"
# shellcheck source=release/libraries.sh
source "$root/release/libraries.sh"

dist=$root/dist
version=$(sed -n "s/^  version: '\(.*\)',$/\1/p" "$root/meson.build")
archive_targets=(linux-x86_64 linux-aarch64 linux-musl-x86_64 windows-x86_64 macos-x86_64
    macos-aarch64 host-linux-x86_64)

# set_up_release BUILD [OPTION...] sets `build` too.
set_up_release() {
    build=$1
    cross_setup "$root" "$build" "-g1 ${CFLAGS:-}" --prefix / -Ddebug=false -Dpkgconfig.relocatable=true \
        "-Dwerror=${WICK_WERROR:-false}" "${@:2}"
}

# The tests of a target that can run here share the folder, so they test the code that is released.
set_up_module() {
    use_target "$1"
    require_libraries "${module_libraries[@]}"
    local tests=disabled
    if [[ $target == windows-* || $target == linux-musl-* ]]; then
        require_libraries cmocka
        tests=enabled
    fi
    set_up_release "$folder/wick" -Dhost=disabled "-Dtests=$tests"
}

set_up_host() {
    use_target "$1"
    require_libraries "${module_libraries[@]}" "${host_libraries[@]}"
    set_up_release "$folder/wick-host" -Dtests=disabled -Djemalloc=false -Dprefer_static=true
}

# split_symbols FILE BUILT SYMBOLS strips FILE, an installed copy of BUILT, into the folder SYMBOLS.
split_symbols() {
    local name=${1##*/}
    case $target in
    linux-*)
        llvm-objcopy --only-keep-debug "$1" "$3/$name.debug"
        llvm-objcopy --strip-all "--add-gnu-debuglink=$3/$name.debug" "$1"
        ;;
    windows-*) cp -- "${2%.dll}.pdb" "$3" ;;
    macos-*)
        quietly env -C "$build" dsymutil "$2" -o "$3/$name.dSYM"
        llvm-strip -S -x "$1"
        ;;
    esac
}

# pack TREE NAME FORMAT makes dist/NAME.FORMAT, in which all lies in the folder NAME.
pack() {
    local staging=$work/staging
    rm -rf -- "$staging" "$dist/$2.$3"
    mkdir -p -- "$staging"
    cp -R -- "$1" "$staging/$2"
    chmod -R u=rwX,go=rX -- "$staging"
    if [[ $3 == zip ]]; then
        env -C "$staging" python3 -m zipfile --create "$dist/$2.zip" "$2"
    else
        tar -C "$staging" --sort=name --owner=0 --group=0 --numeric-owner -czf "$dist/$2.$3" "$2"
    fi
    say "made dist/$2.$3"
}

# Prints the files of the build that an installation takes, each with where it goes.
installed_targets() {
    meson introspect "$build" --targets | python3 -c '
import json, sys
for target in json.load(sys.stdin):
    if target["installed"]:
        print(target["filename"][0], target["install_filename"][0], sep="\t")'
}

make_archives() {
    local tree=$dist/$1 symbols=$work/symbols libraries=("${module_libraries[@]}") format=tar.gz
    if [[ $1 == host-* ]]; then
        set_up_host "${1#host-}"
        libraries+=("${host_libraries[@]}")
    else
        set_up_module "$1"
    fi
    [[ $target != windows-* ]] || format=zip

    local files built installed
    files=$(installed_targets)
    while IFS=$'\t' read -r built _; do
        printf '%s\0' "${built#"$build"/}"
    done <<<"$files" | xargs -0 ninja -C "$build" >&2
    rm -rf -- "$tree" "$symbols"
    mkdir -p -- "$symbols" "$tree/share/doc/wick/licenses"
    quietly meson install -C "$build" --no-rebuild --destdir "$tree"
    while IFS=$'\t' read -r built installed; do
        if [[ $built == *.a ]]; then
            [[ $target != linux-* ]] || llvm-strip --strip-debug "$tree/$installed"
        else
            split_symbols "$tree/$installed" "$built" "$symbols"
        fi
    done <<<"$files"

    cp -- "$root/LICENSE" "$tree/share/doc/wick/licenses/wick.txt"
    copy_licences "$tree/share/doc/wick/licenses" "${libraries[@]}"
    if [[ $target == windows-* ]]; then
        rm -- "$tree/lib/wick/libwick.dll.a" # nothing links the module
        cp -- "$tools/lib/zig/libc/mingw/COPYING" "$tree/share/doc/wick/licenses/mingw-w64.txt"
    fi
    python3 -B "$root/release/reference/generate.py" "$root/abi/wick" "$tree/share/doc/wick/abi.html"
    pack "$tree" "wick-$version-$1" "$format"
    pack "$symbols" "wick-$version-$1-debug" "$format"
}

check_archives() {
    local name
    require bwrap:bubblewrap cmake:cmake make:make
    for name; do
        [[ -d $dist/$name ]] || fail "dist/ has no archive for $name; ./dev dist $name makes it"
        use_target "${name#host-}"
        case $name in
        windows-*) start_wine ;;
        linux-musl-*) require_musl ;;
        linux-aarch64)
            require qemu-aarch64:qemu-user /usr/aarch64-linux-gnu/lib/libc.so.6:libc6-arm64-cross
            ;;
        esac
    done
    "$root/tests/dist/archives_test.sh" "$version" "$@"
}

make_all_archives() {
    local name
    mkdir -p -- "$dist"
    for name; do
        make_archives "$name"
        (cd -- "$dist" && sha256sum -- "wick-$version-"* >SHA256SUMS)
    done
}

# run_dist [--check] [TARGET...]
run_dist() {
    local name action=make_all_archives
    [[ ${1:-} != --check ]] || { action=check_archives && shift; }
    (($# > 0)) || set -- "${archive_targets[@]}"
    for name; do
        [[ " ${archive_targets[*]} " == *" $name "* ]] ||
            fail "dist takes --check, and then any of: ${archive_targets[*]}"
    done
    require python3:python3
    "$action" "$@"
}

require_musl() { require /lib/ld-musl-x86_64.so.1:musl; }

# The first start fills Wine's folder, which programs that start together would each try to do.
start_wine() {
    # Without the preloader, a start fails whenever Linux puts the heap at an address that Wine needs.
    require wine:wine /usr/lib/wine/wine64:wine64 /usr/lib/wine/wine64-preloader:wine64-preloader
    [[ -f $work/wine/system.reg ]] || quietly "$root/release/wine" wineboot
}
