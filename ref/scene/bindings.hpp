#pragma once

#include <map>
#include <string>
#include <vector>

#include "texture/binding.hpp"

namespace gt {

/// What a shader is given, by the names that it uses.
struct Bindings {
    /// Flat, in the shader's own order of indexing: m[0][0], m[0][1], ... A flag is 0 or 1.
    std::map<std::string, std::vector<double>, std::less<>> numbers;

    /// An array of samplers has an entry for each element: "layers[0]".
    std::map<std::string, TextureBinding, std::less<>> textures;

    /// A separate sampler that is named here overrides the state of each texture that it reads.
    std::map<std::string, SamplerState, std::less<>> samplers;
};

}  // namespace gt
