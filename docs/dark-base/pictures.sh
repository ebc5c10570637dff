#!/bin/sh
# Makes the pictures of diagnose.md. Run it from the repository's root; it needs ImageMagick.
set -eu
here=docs/dark-base
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT

frame() {
    name=$1
    shift
    build/groundtruth render $here/slope.toml --out "$out" "$@" > /dev/null
    mv "$out/slope.png" "$out/$name"
}

# strip FILE NAME...
strip() {
    file=$1
    shift
    (cd "$out" && convert "$@" -bordercolor white -border 2 +append -strip -quality 88 jpg:-) > "$here/$file.jpg"
}

low_sun='sun.direction=[-0.05,0.98,0.18]'
frame right
frame tangent --fault landscape-normal-tangent
frame short --set mesh.0.blend.fade_range=20
frame tinted --set 'mesh.0.blend.tint=[0.6,0.6,0.6]'
frame tiled --fault noise-from-texture
frame empty --fault colour-pages-empty
frame shallow --fault volume-too-shallow
frame off --set mesh.0.blend.enabled=false
frame low --set "$low_sun"
frame low-off --set "$low_sun" --set mesh.0.blend.enabled=false

strip normals tangent right
strip seam short tinted
strip tiles tiled right
strip empty off empty shallow
strip low-sun low-off low
