#pragma once

#include <map>
#include <set>
#include <spirv_cross/spirv_glsl.hpp>

namespace gt::gl {

/// Writes what only Vulkan has in terms that every OpenGL device knows, and in one of the ways that Vulkan
/// allows: each pixel is a subgroup of its own, and a half has 32 bits. `demote` sets `gt_discarded`.
class PlainGlsl : public spirv_cross::CompilerGLSL {
public:
    using CompilerGLSL::CompilerGLSL;

protected:
    /// `arrays` gives the length of each array of samplers, by its name in the result.
    std::string plain_text(const std::map<std::string, int>& arrays);
    bool declares(spv::Capability capability) const;

private:
    void widen_halves();
    void emit_instruction(const spirv_cross::Instruction& instruction) override;
    std::string alone_in_subgroup(spv::Op op, const std::uint32_t* words);

    std::set<std::uint32_t> halves_;  // The types that were.
};

}  // namespace gt::gl
