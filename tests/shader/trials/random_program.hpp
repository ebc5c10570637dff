#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "support/dice.hpp"

namespace gt::trials {

enum class Dialect { opengl, es, vulkan, hlsl };

/// A small scene with a shader that a seed makes up.
struct RandomProgram {
    std::string name, extension;
    std::string scene;
    std::string vertex;
    std::string head, tail;
    Bytes texture;

    /// Of the pixel stage's main function. Most can be left out, alone or as a block from `{` to `}`.
    std::vector<std::string> lines;

    /// Returns the scene file.
    std::filesystem::path write(const std::filesystem::path& folder) const;
};

/// Of statements and arithmetic.
RandomProgram random_program(unsigned seed);

/// Of one read. Seeds take the formats in turn.
RandomProgram random_read(unsigned seed);

/// A scene up to its shader's inputs.
std::string random_view(Dice& dice, const RandomProgram& program, Dialect dialect);

}  // namespace gt::trials
