#pragma once

#include <span>
#include <string>

#include "render/shader_survey.hpp"

namespace gt {

/// What share of the lines ran, and which did not. Empty if there are none.
std::string lines_run_text(std::span<const CodeLine> lines);

}  // namespace gt
