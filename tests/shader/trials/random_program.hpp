#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gt::trials {

/// A small scene with a shader that a seed makes up.
struct RandomProgram {
    std::string scene;
    std::string file;  // The pixel stage's name.
    std::string vertex;
    std::string head, tail;

    /// Of the pixel stage's main function. Most can be left out, alone or as a block from `{` to `}`.
    std::vector<std::string> lines;

    /// Returns the scene file.
    std::filesystem::path write(const std::filesystem::path& folder) const;
};

RandomProgram random_program(unsigned seed);

}  // namespace gt::trials
