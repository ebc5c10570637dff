#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "device/program.hpp"
#include "scene/fault.hpp"

namespace gt::gl {

/// A macro. The name may carry a parameter list.
struct Define {
    std::string name;
    std::string value;
};

/// Every FAULT_NAME(statement) macro: the statement for a planted fault, else nothing.
std::vector<Define> fault_defines(Faults planted);

/// One of our embedded shaders with its #include lines expanded. It gets only the macros it mentions, so
/// scenes that differ in others share a program.
ShaderText embedded_shader(std::string_view name, const std::vector<Define>& defines = {});

}  // namespace gt::gl
