#!/usr/bin/env bash
# `./dev rust`. `dev` sources this file.
# shellcheck disable=SC2154 # it shares its variables with dev

workspace=$root/bindings/rust
generated=$workspace/wick-sys/src/generated.rs
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/build-rust}
# bindgen loads libclang, which its package does not bring.
generator_needs=(bindgen:bindgen clang:clang)

# Debian 12's plain `cargo` is too old.
require_rust() {
    require "${CC:-cc}:build-essential" cargo:cargo-web rustfmt:rustfmt-web \
        cargo-clippy:rust-web-clippy
}

run_cargo() { env -C "$workspace" cargo "$@"; }

# Prints the body of wick-sys.
generate() {
    local header headers=() includes=()
    for header in "$root"/abi/wick/*.h; do
        [[ $header == */loader.h || $header == */library.h ]] && continue
        headers+=("$header")
        includes+=(-include "$header")
    done
    {
        echo "// Generated from the headers by \`./dev rust generate\`. Do not edit."
        # bindgen ignores the suffix of a number, and so would give many of these the wrong type.
        sed -nE -e 's/^#define (WICK_\w+) (\w+)ULL\b.*/pub const \1: u64 = \2;/p' \
            -e 's/^#define (WICK_\w+) ([0-9]\w*)U\b.*/pub const \1: u32 = \2;/p' \
            -e 's/^#define (WICK_\w+) ([0-9]+)\b.*/pub const \1: i32 = \2;/p' "${headers[@]}"
        bindgen "${headers[0]}" --allowlist-type 'wick_.*' --allowlist-function 'wick_linked_.*' \
            --allowlist-var 'WICK_.*_(API|SYMBOL)' --no-layout-tests \
            --no-doc-comments --disable-header-comment --with-derive-default --use-core \
            --ctypes-prefix ::core::ffi --no-rustfmt-bindings -- "${includes[@]}"
    } | env -C "$workspace" rustfmt --edition 2021 |
        grep -v '^pub type __' # the C library's own, which are unused and differ between systems
}

# use_module WORLDS names a module and the worlds that C has lit, and builds those that the
# environment does not name.
use_module() {
    [[ -n ${WICK_WORLDS:-} && -n ${WICK_MODULE:-} ]] || export_worlds "$1" module/libwick.so
    WICK_MODULE=$(readlink -f -- "${WICK_MODULE:-$build/module/libwick.so}")
    WICK_WORLDS=$(readlink -f -- "$WICK_WORLDS")
    export WICK_MODULE WICK_WORLDS
}

# pack FOLDER
pack() {
    run_cargo package --quiet --workspace --locked --no-verify --allow-dirty
    mkdir -p -- "$1"
    mv -- "$CARGO_TARGET_DIR"/package/wick-*.crate "$1"
}

# Follows the README in a new project: its shell commands, its manifest, and then each program.
try_readme() (
    project=$(mktemp -d)
    trap 'rm -rf -- "$project"' EXIT
    pack "$project/wick/dist"
    cargo new --quiet --vcs none "$project/server"
    cd -- "$project/server" || exit
    mkdir examples
    awk '/^```$/ { file = "" }
        file { print >>file }
        /^```sh$/ { file = "install.sh" }
        /^```toml$/ { file = "dependencies.toml" }
        /^```rust$/ { file = "examples/readme" ++count ".rs" }' "$workspace/README.md"
    bash -e install.sh
    sed -i '/^\[dependencies\]$/d' Cargo.toml
    cat dependencies.toml >>Cargo.toml
    cp -- "$WICK_MODULE" libwick.so
    rustfmt --check --edition 2021 --config-path "$workspace" examples/*.rs
    for example in examples/*.rs; do
        CARGO_TARGET_DIR=$project/target cargo run --quiet --example "$(basename "$example" .rs)"
        say "the README's $(basename "$example" .rs) ran with the packed crates"
    done
)

run_binding() {
    case ${1:-} in
    generate)
        require_rust
        require "${generator_needs[@]}"
        local text
        text=$(generate)
        printf '%s\n' "$text" >"$generated"
        ;;
    pack)
        require_rust
        pack "$root/dist"
        say "made $(cd -- "$root" && echo dist/wick-*.crate)"
        ;;
    test)
        require_rust
        require "${generator_needs[@]}"
        generate | diff -u "$generated" - ||
            fail "wick-sys is not as the headers are; run: ./dev rust generate"
        use_module seeded
        run_cargo fmt --all --check
        run_cargo clippy --quiet --locked --all-targets -- -D warnings
        RUSTDOCFLAGS=-Dwarnings run_cargo doc --quiet --locked --no-deps --package wick
        run_cargo test --quiet --locked
        try_readme
        ;;
    bench)
        require_rust
        use_module terrain
        run_cargo bench --quiet --locked --bench overhead
        ;;
    *) fail "rust takes one of: pack test bench generate" ;;
    esac
}
