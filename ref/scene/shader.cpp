#include "scene/shader.hpp"

#include <algorithm>

namespace gt {

const VaryingDeclaration* feeding_output(const ShaderModule& vertex, const VaryingDeclaration& input) {
    const auto found = std::ranges::find_if(vertex.outputs, [&](const VaryingDeclaration& output) {
        if (!input.semantic.empty()) return output.semantic == input.semantic;
        if (input.location >= 0 && output.location >= 0) return output.location == input.location;
        return output.name == input.name;
    });
    return found == vertex.outputs.end() ? nullptr : &*found;
}

}  // namespace gt
