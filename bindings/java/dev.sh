#!/usr/bin/env bash
# `./dev java`. `dev` sources this file.
# shellcheck disable=SC2034,SC2154 # it shares its variables with dev and the release's scripts

project=$root/bindings/java
modules=${WICK_DIST:-$root/dist}

# Sets JAVA_HOME to a JDK of version 25 or later.
use_jdk() {
    local home version
    for home in "${JAVA_HOME:-}" /usr/lib/jvm/*; do
        [[ -x $home/bin/javac && -f $home/release ]] || continue
        version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$home/release")
        if ((${version:-0} >= 25)); then
            export JAVA_HOME=$home
            return
        fi
    done
    require_conda "$root/build-jdk" openjdk=25 javac
    export JAVA_HOME=$root/build-jdk/lib/jvm
    # Maven should trust what the system's own JDKs do, such as a company's mirror.
    local trusted=/etc/ssl/certs/java/cacerts
    [[ ! -f $trusted ]] || export MAVEN_OPTS="-Djavax.net.ssl.trustStore=$trusted ${MAVEN_OPTS:-}"
}

# Makes this machine's module in dist/ unless it is newer than its sources. The jar takes all there are.
require_modules() {
    [[ -z ${WICK_DIST:-} ]] || return 0
    local own file
    own=$modules/linux-$(uname -m)/lib/wick/libwick.so
    if is_outdated "$own"; then
        (use_release_scripts && run_dist "linux-$(uname -m)")
    fi
    for file in "$modules"/[!h]*/lib/wick/libwick.*; do
        ! is_outdated "$file" ||
            say "the jar takes ${file#"$root"/}, which is older than its sources; ./dev dist renews it"
    done
}

is_outdated() {
    [[ ! -f $1 || -n $(find "$root"/{abi,loader,minecraft,module,meson.build} -type f -newer "$1") ]]
}

# maven ARGS. The folder has .mvn/jvm.config.
maven() {
    require mvn:maven /usr/lib/python3/dist-packages/clang/cindex.py:python3-clang
    use_jdk
    # Maven never removes a resource, so a platform that has left dist/ would stay in the jar.
    rm -rf -- "$project/wick/target/classes/dev/wick/dist"
    env -C "$project" mvn --batch-mode --no-transfer-progress "-Dwick.dist=$(readlink -m -- "$modules")" \
        "$@" >&2
}

run_binding() {
    [[ ! ${1:-} =~ ^(install|example|test|bench)$ ]] || require_modules
    case ${1:-} in
    install)
        maven --quiet --projects wick-minestom --also-make -Dmaven.test.skip install
        say "installed dev.wick:wick and dev.wick:wick-minestom in the local Maven repository"
        ;;
    example)
        maven --quiet -Dmaven.test.skip package
        exec "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow \
            --class-path "$project/example/target/classes:$(<"$project/example/target/class-path")" \
            dev.wick.example.ExampleServer "${@:2}"
        ;;
    test)
        # Error Prone sees only what is compiled.
        rm -rf -- "$project"/*/target/{classes,test-classes}
        maven --activate-profiles lint install "${@:2}"
        python3 -B "$project/readme_test.py"
        ;;
    bench)
        maven --quiet --projects wick-minestom --also-make -DskipTests install
        maven --quiet --projects wick-minestom exec:exec ${2:+"-Dwick.bench=${*:2}"} 2>&1
        ;;
    format) maven --quiet spotless:apply ;;
    generate)
        maven --quiet --projects wick generate-sources
        say "the raw layer is in bindings/java/wick/target/generated-sources/headers"
        ;;
    *) fail "java takes one of: install example test bench format generate" ;;
    esac
}
