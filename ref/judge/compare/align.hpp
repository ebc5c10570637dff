#pragma once

#include <string>
#include <vector>

#include "image/image.hpp"

namespace gt {

/// An image whose colour channels name the curve that they are taken to carry.
struct AlignSide {
    Image image;
    std::string file_stem;      // "normal" and the other layers' names say what a plain picture holds.
    bool named_layers = false;  // Its format could have held any layer.
};

struct AlignedLayer {
    std::string name;
    std::vector<Channel> a, b;  // As many of each, with the same names and in the same units.
    double rounding = 0;        // How far apart the two formats may put one and the same value.
    bool normals = false;
    float centre = 0;  // The value that stands for a normal's 0.
};

struct Alignment {
    std::vector<AlignedLayer> layers;
    std::vector<std::string> mismatches;
    std::vector<std::string> notes;
};

/// Matches up the layers of two images of one size. `only` may name the layers wanted.
Alignment align_images(AlignSide a, AlignSide b, const std::vector<std::string>& only);

}  // namespace gt
