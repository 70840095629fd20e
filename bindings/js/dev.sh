#!/usr/bin/env bash
# `./dev js`. `dev` sources this file.
# shellcheck disable=SC2034,SC2154 # it shares its variables with dev and the release's scripts

package=$root/bindings/js

# Leaves the package ready in bindings/js/dist.
build_package() {
    WICK_REQUIRE_ALL=true use_node "$package"
    use_release_scripts
    (
        set_up_module wasm32
        compile bindings/js/wick.wasm
        rm -rf -- "$package/dist"
        mkdir -p -- "$package/dist/licenses"
        cp -- "$build/bindings/js/wick.wasm" "$package/dist"
        cp -- "$root/LICENSE" "$package/dist/licenses/wick.txt"
        copy_licences "$package/dist/licenses" "${module_libraries[@]}"
    )
    env -C "$package" npm run --silent build
}

run_binding() {
    case ${1:-} in
    pack)
        build_package
        mkdir -p -- "$root/dist"
        say "made dist/$(env -C "$package" npm pack --silent --pack-destination "$root/dist")"
        ;;
    demo)
        build_package
        exec node "$package/demo/serve.js" "${@:2}"
        ;;
    test)
        require chromium:chromium
        build_package
        export_worlds seeded
        env -C "$package" npm run --silent lint
        env -C "$package" npm test --silent
        ;;
    bench)
        build_package
        export_worlds terrain bench/wick-bench
        node "$package/bench/chunk.js" "$build/bench/wick-bench"
        ;;
    *) fail "js takes one of: pack demo test bench" ;;
    esac
}
