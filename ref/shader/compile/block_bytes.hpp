#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/shader_module.hpp"

namespace gt {

/// The uniforms in a block's bytes, as Bindings::numbers holds them, by the offsets and strides of the
/// SPIR-V. `block` is its own name, its instance's, setN_bindingM, or `push` for the push constants. A texel
/// buffer has four 32-bit words for each texel. An array that the bytes end in is filled with zeros, and a
/// uniform that lies past their end is left out. Nothing if the module has no such block.
std::optional<std::map<std::string, std::vector<double>>> numbers_in_block(
    const ShaderModule& module, std::string_view block, std::span<const std::uint8_t> bytes);

}  // namespace gt
