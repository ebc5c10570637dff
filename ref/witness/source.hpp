#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.hpp"

/// Our GLSL: the built-in materials written a second time, and what a device needs around any shader.
namespace gt::witness {

/// A macro. The name may carry a parameter list.
struct Define {
    std::string name;
    std::string value;
};

/// Every FAULT_NAME(statement) macro: the statement for a planted fault, else nothing.
std::vector<Define> fault_defines(Faults planted);

/// The technique, and the faults that apply to it.
std::vector<Define> scene_defines(const Scene& scene);

/// A file of glsl/ with its #include lines expanded. It gets only the macros it mentions, so scenes that
/// differ in others share a program.
std::string text_of(std::string_view name, const std::vector<Define>& defines = {});

}  // namespace gt::witness
