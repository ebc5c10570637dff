#pragma once

#include "judge/compare/parts.hpp"
#include "load/shader/whole_file.hpp"

namespace gt {

/// A part for each technique or entry point. `name` stands for the file, where that is the part.
PartsDiff compare_files(const WholeFile& before, const WholeFile& after, const std::string& name);

}  // namespace gt
