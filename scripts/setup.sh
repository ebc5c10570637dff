# shellcheck shell=bash
# What scripts/demo, scripts/test and .ci/run share. Source it from the root of the checkout.

# Debian 12, Debian 13 and Ubuntu 24.04 give these the same names.
build_packages=(
    g++ cmake ninja-build pkgconf
    libassimp-dev libbenchmark-dev libcli11-dev libcpp-httplib-dev libdeflate-dev libeigen3-dev libfmt-dev
    libgmock-dev libgtest-dev libopenexr-dev libpugixml-dev librapidcheck-dev libsleef-dev libspng-dev
    libstb-dev libtbb-dev libtomlplusplus-dev libutf8proc-dev libxsimd-dev libzip-dev nlohmann-json3-dev
    libb64-dev libmeshoptimizer-dev libtiff-dev libtinygltf-dev libzstd-dev
    glslang-dev glslang-tools libepoxy-dev libspirv-cross-c-shared-dev spirv-headers spirv-tools
    libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri libopengl0
)

# What `cmake --install` needs.
# shellcheck disable=SC2034
installed_targets=(groundtruth groundtruth_library)

# Only tests need these, and a system may lack some: Debian 13 has no RenderDoc, and Ubuntu's browsers are snaps.
# shellcheck disable=SC2034 # For the scripts that source this one.
test_packages=(
    python3 chromium-headless-shell firefox-esr nodejs godot3-runner xvfb xauth
    python3-renderdoc librenderdoc-dev libvulkan-dev mesa-vulkan-drivers vulkan-tools
)

step() { printf '\n== %s (at %d:%02d)\n' "$1" $((SECONDS / 60)) $((SECONDS % 60)); }

# not_installed PACKAGE...: prints those that are not.
not_installed() {
    local package
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || echo "$package"
    done
}

# install_missing [--if-offered] PACKAGE...: with the option, it passes over those that the system does not have.
install_missing() {
    local if_offered='' package missing=() wanted=() as_root=()
    [[ $1 != --if-offered ]] || { if_offered=yes && shift; }
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian; assuming that you have the like of: $*"
        return
    fi
    mapfile -t missing < <(not_installed "$@")
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || { echo "As root, run: apt-get install ${missing[*]}" >&2; return 1; }
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq
    for package in "${missing[@]}"; do
        [[ $if_offered && -z $(apt-cache madison "$package") ]] || wanted+=("$package")
    done
    ((${#wanted[@]} > 0)) || return 0
    step "Installing ${wanted[*]}"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "${wanted[@]}"
}

# build TARGET...: it configures every time, since a package may have come since the last.
build() {
    install_missing "${build_packages[@]}"
    step "Building"
    local options=(-DGROUNDTRUTH_WERROR="${GROUNDTRUTH_WERROR:-OFF}")
    # A first build takes each folder as one file, so that headers are read once.
    [[ -f build/build.ninja ]] || options+=(-DCMAKE_UNITY_BUILD=ON)
    cmake --preset release --log-level=NOTICE "${options[@]}"
    cmake --build --preset release --parallel "$(nproc)" --target "$@"
}

# run_tests PRESET FOLDER ARGUMENT...: CTest, and then a test that was skipped without a good reason fails.
run_tests() {
    local results=$PWD/$2/test-results.xml absent
    rm -f "$results"
    ctest --preset "$1" --parallel "$(nproc)" --output-junit "$results" "${@:3}"
    mapfile -t absent < <(not_installed "${test_packages[@]}")
    [[ ! -f $results ]] || python3 scripts/skipped_tests.py "$results" "${absent[@]}"
}
