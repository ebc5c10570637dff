#pragma once

#include <deque>

#include "unreal/material.hpp"

namespace gt {

/// The assets that a scene's materials come from.
class MaterialLibrary {
public:
    /// A material, an instance, or a function as a material that shows it. A file from outside any project,
    /// such as git's copy of an old version, finds other assets as if it lay at `place`, if that is given.
    unreal::Material open(const std::filesystem::path& file, const std::filesystem::path& place = {});

    unreal::Project project;

private:
    std::deque<unreal::Asset> made_;
};

}  // namespace gt
