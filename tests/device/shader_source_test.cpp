#include "witness/source.hpp"

#include <gtest/gtest.h>

namespace gt::test {
namespace {

std::string all_shader_text(Faults planted) {
    std::string text;
    for (const char* name : {"page_writer.frag", "page.frag", "ground.frag", "mesh.frag"})
        text += witness::text_of(name, witness::fault_defines(planted));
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
    EXPECT_EQ(witness::text_of("faf_combine.frag", {{"VOLUMES", "2"}}), witness::text_of("faf_combine.frag"));
}

}  // namespace
}  // namespace gt::test
