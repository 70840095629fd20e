#!/usr/bin/env bash
# Builds static libraries for the current target from Debian 12's source packages, once each.
# shellcheck disable=SC2034,SC2154 # it shares its variables with dev and the other scripts here

sources=$work/sources
module_libraries=(xxhash zstd lz4 libdeflate)
host_libraries=(zlib libpng libzip jansson libuv utf8proc isa-l)

# Where they are not the library's name, and LICENSE.
declare -gA source_packages=([zstd]=libzstd [libpng]=libpng1.6 [libuv]=libuv1 [isa-l]=libisal)
declare -gA licence_files=([lz4]=lib/LICENSE [libdeflate]=COPYING [utf8proc]=LICENSE.md)

# fetch_source LIBRARY. It gives apt lists of its own, so the system's sources stay as they are.
fetch_source() {
    [[ ! -d $sources/$1 ]] || return 0
    have apt-get || fail "release builds take their libraries from Debian 12, so they need apt-get"
    require dpkg-source:dpkg-dev
    local state=$sources/apt package=${source_packages[$1]:-$1}
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state")
    if [[ -z ${has_source_lists:-} ]]; then
        mkdir -p -- "$state/lists/partial"
        # shellcheck disable=SC2016 # apt expands it
        apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) bookworm main' \
            'Release: bookworm' 'Component: main' | sort -u >"$state/sources.list"
        [[ -s $state/sources.list ]] ||
            fail "release builds take their libraries from Debian 12, which apt's sources lack"
        "${apt[@]}" update >&2 || say "apt-get update failed for some source; trying the others"
        has_source_lists=true
    fi
    say "fetching the source of $package"
    rm -rf -- "$state/download"
    mkdir -- "$state/download"
    (cd -- "$state/download" && quietly "${apt[@]}" source "$package")
    mv -- "$state/download"/*/ "$sources/$1"
}

# With the build file of the library's wrap.
build_with_meson() {
    cp -- "$root/subprojects/packagefiles/$1/meson.build" "$sources/$1"
    cross_setup "$sources/$1" "$folder/$1" "-g1 ${CFLAGS:-}" -Ddebug=false -Doptimization=2 \
        --prefix "$prefix"
    quietly meson install -C "$folder/$1"
}

# build_with_cmake LIBRARY [OPTION...]
build_with_cmake() {
    require cmake:cmake
    local launcher=
    ! have ccache || launcher=ccache
    rm -rf -- "${folder:?}/$1"
    CC=$target_cc CFLAGS="-O2 -g1 -w -DNDEBUG ${CFLAGS:-}" \
        quietly cmake -S "$sources/$1" -B "$folder/$1" -G Ninja -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_SYSTEM_NAME=Linux "-DCMAKE_SYSTEM_PROCESSOR=${target##*-}" \
        "-DCMAKE_C_COMPILER_LAUNCHER=$launcher" "-DCMAKE_AR=$(command -v llvm-ar)" \
        "-DCMAKE_FIND_ROOT_PATH=$prefix" -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY}=ONLY \
        "-DCMAKE_INSTALL_PREFIX=$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF \
        -DCMAKE_POSITION_INDEPENDENT_CODE=ON "${@:2}"
    quietly cmake --build "$folder/$1" --target install
}

# describe NAME LIBRARY writes NAME.pc, for a library that comes without one.
describe() {
    mkdir -p -- "$prefix/lib/pkgconfig"
    printf '%s\n' "Name: $1" "Description: $1" 'Version: 0' "Cflags: -I\"$prefix/include\"" \
        "Libs: -L\"$prefix/lib\" -l$2" >"$prefix/lib/pkgconfig/$1.pc"
}

# build_plainly LIBRARY ARCHIVE HEADERS FLAGS SOURCE..., for one that needs no configuring. HEADERS
# is a list of names, and all paths start in the library's source.
build_plainly() {
    local source
    mkdir -p -- "$folder/$1" "$prefix/lib" "$prefix/include"
    for source in "${@:5}"; do
        # shellcheck disable=SC2086 # the flags are a list
        quietly env -C "$sources/$1" "$target_cc" -O2 -g1 -w -fPIC $4 \
            -c "$source" -o "$folder/$1/${source##*/}.o"
    done
    llvm-ar rcs "$prefix/lib/lib$2.a" "$folder/$1"/*.o
    # shellcheck disable=SC2086
    env -C "$sources/$1" cp -- $3 "$prefix/include"
    describe "$1" "$2"
}

build_isa_l() {
    require nasm:nasm make:make
    mkdir -p -- "$folder/isa-l" "$prefix/include/isa-l"
    quietly make -C "$sources/isa-l" -f Makefile.unx -j "$(nproc)" lib units='igzip crc' \
        "host_cpu=${target##*-}" "CC=$target_cc" CFLAGS_='-fPIC -w' have_threads=no \
        "O=$folder/isa-l" "lib_name=$prefix/lib/libisal.a"
    cp -- "$sources"/isa-l/include/*.h "$prefix/include/isa-l"
    describe libisal isal
}

build_library() {
    case $1 in
    cmocka)
        build_plainly cmocka cmocka include/cmocka.h \
            "-Iinclude $(printf -- '-DHAVE_%s ' {INTTYPES,MALLOC,SIGNAL,STRINGS}_H {,V}SNPRINTF \
                GCC_THREAD_LOCAL_STORAGE)" src/cmocka.c
        ;;
    zlib)
        build_plainly zlib z 'zlib.h zconf.h' -DHAVE_UNISTD_H \
            {adler32,compress,crc32,deflate,inffast,inflate,inftrees,trees,uncompr,zutil}.c
        ;;
    libpng) build_with_cmake libpng -DPNG_{SHARED,TESTS,EXECUTABLES}=OFF ;;
    libzip)
        build_with_cmake libzip -DENABLE_{COMMONCRYPTO,GNUTLS,MBEDTLS,OPENSSL,BZIP2,LZMA}=OFF \
            -DBUILD_{TOOLS,REGRESS,EXAMPLES,DOC}=OFF
        ;;
    jansson) build_with_cmake jansson -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON ;;
    libuv)
        build_with_cmake libuv -DLIBUV_BUILD_TESTS=OFF
        rm -- "$prefix"/lib/libuv.so* # it always builds both kinds
        describe libuv 'uv_a -lpthread -ldl -lrt'
        ;;
    utf8proc) build_with_cmake utf8proc ;;
    isa-l) build_isa_l ;;
    *) build_with_meson "$1" ;;
    esac
}

# require_libraries LIBRARY... builds those that are missing, or whose recipe has changed.
require_libraries() {
    local library recipe
    for library; do
        fetch_source "$library"
        recipe=$(cat -- "$root/release/libraries.sh" "$target_cc" \
            "$root"/subprojects/packagefiles/*/meson.build - <<<"${CFLAGS:-}" | cksum)
        [[ ! -f $folder/$library.built || $(<"$folder/$library.built") != "$recipe" ]] || continue
        say "building $library for $target"
        build_library "$library"
        echo "$recipe" >"$folder/$library.built"
    done
}

# copy_licences FOLDER LIBRARY...
copy_licences() {
    local library
    for library in "${@:2}"; do
        cp -- "$sources/$library/${licence_files[$library]:-LICENSE}" "$1/$library.txt"
    done
}
