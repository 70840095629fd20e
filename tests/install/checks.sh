#!/usr/bin/env bash
# What the checks of installing share. They run in a scratch folder.

scratch=$(readlink -f -- "$(mktemp -d)")
trap 'rm -rf -- "$scratch"' EXIT
cd -- "$scratch" || exit

# check_minimal COMMAND...: it prints what minimal.c should, a row through a lamp of 15 at x = 4.
check_minimal() {
    local printed
    printed=$("$@")
    diff <(echo 11 12 13 14 15 14 13 12 11 10 9 8 7 6 5 4) - <<<"$printed"
}

# check_module MODULE COMMAND...: the command succeeds, and reports that it loaded that very file.
check_module() {
    local report loaded
    report=$("${@:2}" --json)
    loaded=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["engine"]["module"])' \
        <<<"$report")
    [[ $loaded -ef $1 ]] && return
    echo "$2 loaded $loaded, not $1"
    return 1
}

# check_demo MODULE PROGRAM
check_demo() {
    rm -f wick-demo.png
    check_module "$1" "$2" demo
    [[ $(head -c 4 wick-demo.png) == $'\x89PNG' ]]
}
