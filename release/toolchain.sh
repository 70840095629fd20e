#!/usr/bin/env bash
# The release's targets, and the cross compiler of each. `dev` sources this file.
# shellcheck disable=SC2034,SC2154 # it shares its variables with dev and the other scripts here

work=$root/build-dist
tools=$work/zig

# Each target's name for zig, with the oldest system that it runs on.
declare -gA zig_targets=(
    [linux-x86_64]=x86_64-linux-gnu.2.17
    [linux-aarch64]=aarch64-linux-gnu.2.17
    [linux-musl-x86_64]=x86_64-linux-musl
    [windows-x86_64]=x86_64-windows-gnu
    [macos-x86_64]=x86_64-macos.11.0
    [macos-aarch64]=aarch64-macos.11.0
    [wasm32]='wasm32-wasi -msimd128 -mbulk-memory'
)

# Zig keeps frame pointers, which costs the kernels a register. Sections let unused code be dropped.
release_flags=(-fomit-frame-pointer -ffunction-sections -fdata-sections "-ffile-prefix-map=$root=.")

# write_if_changed FILE copies its input there, and fails if the file was like that already.
write_if_changed() {
    local text
    text=$(cat)
    [[ ! -f $1 || $(<"$1") != "$text" ]] && printf '%s\n' "$text" >"$1"
}

# quietly COMMAND... shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    printf '%s\n' "$output" >&2
    fail "failed: $*"
}

# use_target TARGET sets `target`, `folder`, the `prefix` of its libraries, its compiler `target_cc`
# and the `cross_file` for meson.
use_target() {
    target=$1 folder=$work/$1 prefix=$work/$1/prefix
    target_cc=$folder/bin/cc cross_file=$folder/cross.ini
    require x86_64-linux-gnu-gcc:build-essential meson:meson ninja:ninja-build \
        pkg-config:pkg-config llvm-objcopy:llvm
    require_conda "$tools" zig=0.15.2
    mkdir -p -- "$folder/bin" "$prefix"

    local cache='' runner='' system=${target%%-*} cpu=${target##*-}
    ! have ccache || cache="'ccache', "
    write_if_changed "$target_cc" <<END || true
#!/bin/sh
exec "$root/release/zig-cc" "$tools/bin/zig" ${zig_targets[$target]} ${release_flags[*]@Q} "\$@"
END
    # Meson asks for thin archives, which zig cannot read.
    write_if_changed "$folder/bin/ar" <<'END' || true
#!/usr/bin/env bash
exec llvm-ar "${1/T/}" "${@:2}"
END
    chmod +x -- "$target_cc" "$folder/bin/ar"
    [[ $system != macos ]] || system=darwin
    [[ $system != wasm32 ]] || system=wasi
    [[ $system != windows ]] || runner="exe_wrapper = '$root/release/wine'"
    write_if_changed "$cross_file" <<END || true
[binaries]
c = [$cache'$target_cc']
ar = '$folder/bin/ar'
strip = 'llvm-strip'
pkgconfig = 'pkg-config'
$runner

[properties]
needs_exe_wrapper = $([[ $system-$cpu == "linux-$(uname -m)" ]] && echo false || echo true)
skip_sanity_check = true
pkg_config_libdir = '$prefix/lib/pkgconfig'

[host_machine]
system = '$system'
cpu_family = '$cpu'
cpu = '$cpu'
endian = 'little'
END
}

# cross_setup SOURCE BUILD FLAGS [OPTION...] sets up a build anew if any setting has changed.
cross_setup() {
    local source=$1 build=$2 flags=$3
    if write_if_changed "$build.settings" <<<"$flags ${*:4} $(<"$cross_file")" ||
        [[ ! -f $build/build.ninja ]]; then
        rm -rf -- "$build"
        CFLAGS=$flags quietly meson setup "$build" "$source" --cross-file "$cross_file" \
            --libdir lib --wrap-mode nofallback "${@:4}"
    fi
}
