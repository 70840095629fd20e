#!/usr/bin/env bash
# Builds Wick outside the checkout, in each of the ways that others get it. That takes a minute,
# so .ci/run calls it and the suite does not.
set -euo pipefail
root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/install/checks.sh
source "$root/tests/install/checks.sh"

# What is checked here is which files and libraries a build needs, so the code may be slow.
export CFLAGS='-O0 -g0 -Dalways_inline=unused'

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$scratch/log" 2>&1 && return
    cat "$scratch/log"
    return 1
}

# A repository of the files as they are now, committed or not.
make_repository() {
    git init --quiet --initial-branch main origin
    git -C origin --work-tree "$root" add --all
    git -C origin -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false \
        commit --quiet --no-verify --message Snapshot
    git -C origin reset --quiet --hard
}

# A folder for pkg-config in which there is only what the module needs.
offer_module_libraries() {
    local name
    mkdir offered
    for name in libxxhash libzstd liblz4 libdeflate; do
        cp "$(pkg-config --variable=pcfiledir "$name")/$name.pc" offered
    done
}

without_host_libraries() { PKG_CONFIG_LIBDIR=$scratch/offered PKG_CONFIG_PATH='' "$@"; }

make_server() {
    mkdir -p "$1/subprojects"
    cp "$root/tests/install/server/meson.build" "$root/host-stub/examples/minimal.c" "$1"
}

archive_runs_the_demo() {
    quietly meson setup origin/build origin -Dhost=disabled
    quietly meson dist -C origin/build --no-tests --formats gztar
    mkdir archive
    tar -xf origin/build/meson-dist/wick-*.tar.gz -C archive --strip-components 1
    quietly archive/dev demo
    check_demo archive/build/module/libwick.so archive/dev
}

# The layout is an odd one, with the library folder outside the prefix.
archive_installs() {
    quietly meson configure archive/build -Dtests=disabled --prefix "$scratch/opt/wick" \
        --bindir tools/bin --libdir "$scratch/opt/lib"
    quietly ninja -C archive/build host-stub/wick-host loader/libwick-loader.{a,so}
    quietly meson install -C archive/build --no-rebuild
    rm -rf archive
    check_demo opt/lib/wick/libwick.so opt/wick/tools/bin/wick-host
}

server_finds_an_installed_wick() {
    make_server user
    PKG_CONFIG_PATH=$scratch/opt/lib/pkgconfig quietly meson setup user/build user
    quietly meson test -C user/build
}

clone_builds_the_module_alone() {
    git clone --quiet "file://$scratch/origin" clone
    if without_host_libraries meson setup clone/whole clone >/dev/null; then
        echo "the host's libraries were not hidden"
        return 1
    fi
    without_host_libraries quietly meson setup clone/build clone -Dhost=disabled \
        --prefix "$scratch/alone" --libdir lib
    quietly meson install -C clone/build
    [[ ! -e alone/bin ]]
    check_minimal user/build/server alone/lib/wick/libwick.so
}

subproject_needs_no_host_libraries() {
    make_server server
    sed "s|^url = .*|url = file://$scratch/origin|" "$root/tests/install/server/wick.wrap" \
        >server/subprojects/wick.wrap
    without_host_libraries quietly meson setup server/build server
    quietly meson compile -C server/build
    quietly meson test -C server/build
}

subproject_runs_the_demo() {
    local built=server/build/subprojects/wick
    quietly meson configure server/build -Dwick:host=enabled
    quietly ninja -C server/build subprojects/wick/host-stub/wick-host
    check_demo "$built/module/libwick.so" "$built/host-stub/wick-host"
}

make_repository
offer_module_libraries
for step in archive_runs_the_demo archive_installs server_finds_an_installed_wick \
    clone_builds_the_module_alone subproject_needs_no_host_libraries subproject_runs_the_demo; do
    echo "rebuilds: ${step//_/ }"
    "$step"
done
echo "rebuilds: all passed in $SECONDS s"
