#!/usr/bin/env bash
# headers_test.sh LANGUAGE STANDARD [COMPILER...]: each public header compiles alone, and all of
# them together, with no extension of the language and no feature macro.
set -euo pipefail
language=$1 standard=$2 compiler=("${@:3}")
cd -- "$WICK_TESTS/../abi"

if ((${#compiler[@]} == 0)); then
    echo "meson found no compiler for $language"
    [[ ${WICK_REQUIRE_ALL:-} == true ]] && exit 1
    exit 77
fi

compile() {
    printf '#include <%s>\n' "$@" |
        "${compiler[@]}" -x "$language" "-std=$standard" -pedantic-errors -Wall -Wextra -Wshadow \
            -Wconversion -Wundef -Wvla -Werror -fsyntax-only -I . -
}

for header in wick/*.h; do
    compile "$header"
done
compile wick/*.h

# What Windows compiles has nothing that MSVC lacks: none of GCC's keywords, and no POSIX.
if grep -nE '__(attribute|builtin|atomic|sync|asm|typeof|int128)|\b(ssize_t|restrict|_Atomic)\b' \
    wick/*.h wick/library/{format,report,windows}.h ||
    grep -n '#include <' wick/*.h wick/library/{format,report,windows}.h |
    grep -vE '<(std(def|int|io|lib)|string|wchar|windows)\.h>'; then
    exit 1
fi
