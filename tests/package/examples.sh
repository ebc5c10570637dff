# shellcheck shell=bash
# What the tests of both packages share.

# exits STATUS COMMAND...
exits() {
    local status=0
    "${@:2}" || status=$?
    ((status == $1)) || { echo "Exit status $status, not $1: ${*:2}" >&2; return 1; }
}

# Run it in the unpacked folder.
run_readme_examples() {
    local examples example expected
    examples=$(awk '/^```/ { is_shell = /sh$/ } is_shell && /^groundtruth /' README.md)
    while read -r example; do
        expected=0
        [[ $example != 'groundtruth view '* ]] || continue # It never exits.
        [[ $example != *.rdc* ]] || continue # The frames are the reader's own.
        [[ $example != *'/dark-base/'* ]] || expected=1 # It finds the planted fault.
        echo "\$ $example"
        exits $expected eval "$example" | sed -n 1,3p
    done <<<"$examples"
}
