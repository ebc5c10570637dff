# shellcheck shell=bash
# What scripts/package-linux and scripts/package-windows share. Source it from the root of the checkout.

# start_package FOLDER: makes it anew, with all that goes beside the program.
start_package() {
    rm -rf "$1"
    mkdir -p "$1/licences" out
    cp -r README.md CHANGELOG.md LICENSE docs examples scenes golden ref/exchange/import/{dump_frame.py,frame_dump} "$1"
    # Debian's copyright files point to these for the full texts.
    cp -rL /usr/share/common-licenses "$1/licences/common-licenses"
    echo "This package holds code from these source packages of Debian; 'apt-get source NAME=VERSION' fetches each." \
        >"$1/licences/SOURCES.txt"
}

# add_licence FOLDER SOURCE VERSION FILE
add_licence() {
    [[ ! -f $1/licences/$2.txt ]] || return 0
    cp -L "$4" "$1/licences/$2.txt"
    echo "$2=$3" >>"$1/licences/SOURCES.txt"
}

# add_installed_licences FOLDER PACKAGE...
add_installed_licences() {
    local package source
    for package in "${@:2}"; do
        source=$(dpkg-query -W -f '${source:Package} ${source:Version}' "$package")
        add_licence "$1" "${source% *}" "${source#* }" "/usr/share/doc/${package%:*}/copyright"
    done
}

# The mirror that this system takes Debian 12 from.
debian_mirror() {
    # shellcheck disable=SC2016 # Apt fills it in.
    apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' | sed -n 1p | grep . ||
        { echo "This needs Debian 12, after apt-get update." >&2; return 1; }
}

# fetch_source WORK PACKAGE SUITE [UPSTREAM]: unpacks Debian's source in WORK/src/PACKAGE, unless it is there; with
# UPSTREAM, without Debian's patches. Apt keeps its lists in WORK, and asks the system's own mirror.
fetch_source() {
    local apt=$1/apt/$3 download=$1/download/$2 folder=$1/src/$2 mirror
    [[ ! -f $folder.version ]] || return 0
    local options=(-qq -o Dir::Etc::SourceList="$apt.list" -o Dir::Etc::SourceParts=/dev/null
        -o Dir::State::Lists="$apt" -o Dir::Cache="$apt" -o APT::Sandbox::User="$(id -un)")
    if [[ ${lists_updated-} != "$apt" ]]; then
        mkdir -p "$apt/partial"
        mirror=$(debian_mirror)
        echo "deb-src $mirror $3 main" >"$apt.list"
        apt-get "${options[@]}" update --error-on=any
        lists_updated=$apt
    fi
    rm -rf "$download" "$folder"
    mkdir -p "$download" "$1/src"
    download() { (cd "$download" && apt-get "${options[@]}" source --only-source "$@"); }
    if [[ ${4-} ]]; then
        download --dsc-only "$2"
        download --tar-only "$2"
        tar -xf "$download"/*.orig.tar.?z --one-top-level="$folder" --strip-components=1
    else
        download --download-only "$2"
        dpkg-source -q --no-check --no-copy -x "$download"/*.dsc "$folder" # Apt has checked the signed hashes.
    fi
    sed -n '/^Source:/,$s/^Version: //p' "$download"/*.dsc | sed -n 1p >"$folder.version"
}

# add_source_licence FOLDER WORK PACKAGE: for what fetch_source brought.
add_source_licence() {
    local source=$2/src/$3
    local files=("$source/debian/copyright")
    [[ -f ${files[0]} ]] || mapfile -t files < <(find "$source" -maxdepth 1 -name 'LICENSE*' -o -maxdepth 1 -name COPYING)
    add_licence "$1" "$3" "$(<"$source.version")" "${files[0]}"
}
