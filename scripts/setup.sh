# shellcheck shell=bash
# What scripts/demo, scripts/test and .ci/run share. Source it from the root of the checkout.

build_packages=(
    g++ cmake ninja-build pkgconf
    libassimp-dev libbenchmark-dev libcli11-dev libcpp-httplib-dev libdeflate-dev libeigen3-dev libfmt-dev
    libgmock-dev libgtest-dev libopenexr-dev libpugixml-dev librapidcheck-dev libsleef-dev libspng-dev
    libstb-dev libtbb-dev libtomlplusplus-dev libutf8proc-dev libxsimd-dev libzip-dev nlohmann-json3-dev
    libmeshoptimizer-dev libtiff-dev libzstd-dev
    glslang-dev glslang-tools libepoxy-dev libspirv-cross-c-shared-dev spirv-headers spirv-tools
    libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri libopengl0
)

# What `cmake --install` needs.
# shellcheck disable=SC2034
installed_targets=(groundtruth groundtruth_library)

# shellcheck disable=SC2034 # For the scripts that source this one.
test_packages=(
    chromium-headless-shell firefox-esr nodejs godot3-runner xvfb xauth
    python3-renderdoc librenderdoc-dev libvulkan-dev mesa-vulkan-drivers vulkan-tools
)

step() { printf '\n== %s (at %d:%02d)\n' "$1" $((SECONDS / 60)) $((SECONDS % 60)); }

# install_missing PACKAGE...
install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian; assuming that you have the like of: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    step "Installing ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || { echo "As root, run: apt-get install ${missing[*]}" >&2; return 1; }
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -q
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "${missing[@]}"
}

# build TARGET...: a first build takes each folder as one file, so that headers are read once.
build() {
    install_missing "${build_packages[@]}"
    step "Building"
    [[ -f build/build.ninja ]] || cmake --preset release -DCMAKE_UNITY_BUILD=ON --log-level=NOTICE
    cmake --build --preset release --parallel "$(nproc)" --target "$@"
}
