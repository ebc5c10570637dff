# shellcheck shell=bash
# Builds the libraries of libraries.txt for Windows. Source it from the root of the checkout.

windows=$PWD/build-windows
prefix=$windows/prefix
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# Headers that are the same on every system, taken as Debian installs them.
header_packages=(
    libassimp-dev libb64-dev libcli11-dev libdeflate-dev libdraco-dev libeigen3-dev libepoxy-dev libsleef-dev
    libspng-dev libstb-dev libtinygltf-dev libtomlplusplus-dev libutf8proc-dev libutfcpp-dev libxsimd-dev libzstd-dev
    nlohmann-json3-dev spirv-headers
)

# cross_configure SOURCE BUILD OPTION...
cross_configure() {
    cmake -S "$1" -B "$2" -G Ninja --toolchain "$PWD/cmake/windows/toolchain.cmake" --log-level=WARNING -Wno-dev \
        --no-warn-unused-cli -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" "${@:3}"
}

# cross_install SOURCE NAME OPTION...: C++ at -O1, which halves the time; those libraries are not where ours goes.
cross_install() {
    cross_configure "$1" "$windows/obj/$2" -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF -DCMAKE_INSTALL_LIBDIR:PATH=lib \
        -DCMAKE_C_FLAGS_RELEASE="-O2 -DNDEBUG -w" -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG -w" \
        -DCMAKE_PROJECT_INCLUDE="$PWD/cmake/windows/precompile.cmake" -DCMAKE_INSTALL_MESSAGE=NEVER "${@:3}"
    cmake --build "$windows/obj/$2" --parallel "$jobs" --target install
}

copy_headers() {
    mkdir -p "$prefix/lib"
    dpkg-query -L "${header_packages[@]}" | sed -n 's,^/usr/include/,,p' |
        tar -C /usr/include --no-recursion -cT - | tar -x --one-top-level="$prefix/include"
    cp -p "$prefix"/include/x86_64-linux-gnu/sleef.h /usr/x86_64-w64-mingw32/include/z{lib,conf}.h "$prefix/include"
    cp -p /usr/x86_64-w64-mingw32/lib/libz.a "$prefix/lib"
}

# library PACKAGE WORD...: one row of the table. A stamp holds the row that was last built.
library() {
    local stamp=$windows/stamps/$1 word options=() without=() plain='' upstream='' suite=bookworm
    [[ ! -f $stamp || $(<"$stamp") != "$*" ]] || return 0
    step "Library $1"
    for word in "${@:2}"; do
        case $word in
        plain) plain=plain ;;
        upstream) upstream=yes ;;
        suite:*) suite=${word#*:} ;;
        without:*) without+=("$windows/src/$1/${word#*:}/CMakeLists.txt") ;;
        *) options+=("-D${word//@prefix@/$prefix}") ;;
        esac
    done
    fetch_source "$windows" "$1" "$suite" "$upstream"
    ((${#without[@]} == 0)) || truncate -s 0 "${without[@]}"
    [[ $plain ]] || cross_install "$windows/src/$1" "$1" "${options[@]}"
    echo "$*" >"$stamp"
}

# each_library COMMAND...: runs it with each row of the table as further arguments.
each_library() {
    local row
    # shellcheck disable=SC2162 # A backslash continues a row.
    while read -u 3 -a row; do
        ((${#row[@]} == 0)) || "$@" "${row[@]}"
    done 3< <(grep -v '^#' cmake/windows/libraries.txt)
}

build_libraries() {
    mkdir -p "$windows/stamps"
    copy_headers
    each_library library
    step "Plain libraries"
    cross_install cmake/windows/plain plain -DSOURCES="$windows/src"
}
