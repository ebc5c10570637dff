#include "device/shader_source.hpp"

#include <gtest/gtest.h>

namespace gt::test {
namespace {

std::string all_shader_text(Faults planted) {
    std::string text;
    for (const char* name : {"page.frag", "mesh.frag"})
        text += gl::embedded_shader(name, gl::fault_defines(planted)).glsl;
    return text;
}

TEST(ShaderSource, EveryFaultButTheHostsOwnSwitchesSomeLine) {
    for (const Fault fault : all_faults()) {
        const bool by_host = fault == Fault::volume_misses_mesh || fault == Fault::volume_too_shallow ||
                             fault == Fault::page_border_missing;
        Faults planted;
        planted.add(fault);
        EXPECT_EQ(all_shader_text(planted) == all_shader_text({}), by_host) << fault_name(fault);
    }
}

TEST(ShaderSource, LeavesOutMacrosThatAShaderDoesNotMention) {
    EXPECT_EQ(gl::embedded_shader("faf_combine.frag", {{"VOLUMES", "2"}}).glsl,
              gl::embedded_shader("faf_combine.frag").glsl);
}

}  // namespace
}  // namespace gt::test
