# shellcheck shell=bash
# What scripts/package-linux and scripts/package-windows share. Source it from the root of the checkout.

# start_package FOLDER: makes it anew, with all that goes beside the program.
start_package() {
    rm -rf "$1"
    mkdir -p "$1/licences" out
    cp -r README.md LICENSE docs examples scenes golden ref/exchange/import/dump_frame.py "$1"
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
