#include <gmock/gmock.h>

#include <cstdlib>

#include "core/error.hpp"
#include "render/render.hpp"
#include "shader/compile/bytecode/records.hpp"
#include "support/refusal.hpp"
#include "support/shader_scene.hpp"

namespace gt::test {
namespace {

std::filesystem::path bytecode_fixture(const std::string& name) {
    return source_folder() / "tests/fixtures/bytecode" / name;
}

bytecode::Records records_of(const std::vector<std::uint32_t>& words) {
    return bytecode::read_records({reinterpret_cast<const std::uint8_t*>(words.data()), 4 * words.size()},
                                  "a.cso");
}

#ifndef _WIN32  // The stand-in for vkd3d-compiler is a shell script.
class Bytecode : public testing::Test {
protected:
    void SetUp() override { setenv("GROUNDTRUTH_VKD3D", bytecode_fixture("replay").c_str(), 1); }
    void TearDown() override { unsetenv("GROUNDTRUTH_VKD3D"); }

    static Image drawn(const std::string& name, int step) {
        return render(FlatShaderScene()
                          .load(fmt::format(R"([terrain.shader]
            file = '{}'
            inputs = {{ TEXCOORD2 = [0.25, 2], TEXCOORD5 = [3, 4] }}
            textures.rock = [0, 0.5, 0]
            [terrain.shader.uniforms]
            ToTint = [[4, 0, 0], [0, 1, 0], [0, 10, 1], [100, 0, 0]]
            steps = [[0, 0], [{}, 0], [0, 3]]
            lamp = {{ colour = [1, 2, 3], power = 2 }}
            count = -2
            lit = true)",
                                            to_utf8(bytecode_fixture(name)), step))
                          .scene)
            .frame;
    }
};

TEST_F(Bytecode, IsBoundByTheNamesOfItsSource) {
    for (const char* name : {"nine.cso", "eleven.cso"}) {
        const Image frame = drawn(name, 16);
        EXPECT_EQ(frame.find("R")->values[0], 403) << name;
        EXPECT_EQ(frame.find("G")->values[0], 36) << name;
        EXPECT_EQ(frame.find("B")->values[0], 9) << name;
        EXPECT_EQ(frame.find("A")->values[0], 0.5 - 6 + 0.25) << name;
    }
}

TEST_F(Bytecode, TakesARootOfTheSizeInDirect3d9) {
    EXPECT_EQ(drawn("nine.cso", -16).find("A")->values[0], -5.25);
}

TEST_F(Bytecode, NamesTheProgramThatIsMissing) {
    setenv("GROUNDTRUTH_VKD3D", "no-such-program", 1);
    EXPECT_THAT([] { drawn("nine.cso", 1); }, refuses("needs vkd3d-compiler 2.1 or later"));
}
#endif

TEST(BytecodeRecords, CountSlotsByTheProfile) {
    // dcl_cube s0; nrm r4, r0; texld r0, r4, s0; lrp r0, r0, r0, r0.
    std::vector<std::uint32_t> words{0xFFFF0200, 0x0200001F, 0x98000000, 0xA00F0800, 0x02000024, 0x800F0004,
                                     0x80E40000, 0x03000042, 0x800F0000, 0x80E40004, 0xA0E40800, 0x04000012,
                                     0x800F0000, 0x80E40000, 0x80E40000, 0x80E40000, 0xFFFF};
    const InstructionCounts counts = records_of(words).counts.value_or(InstructionCounts{});
    EXPECT_EQ(counts.slots, 3 + 1 + 1);
    EXPECT_EQ(counts.texture_slots, 1);
    EXPECT_EQ(counts.temporaries, 5);
    words[0] = 0xFFFF0300;
    EXPECT_EQ(records_of(words).counts.value_or(InstructionCounts{}).slots, 3 + 4 + 2);
}

TEST(BytecodeRecords, RefuseEveryFileThatIsCutShort) {
    for (const char* name : {"nine.cso", "eleven.cso"}) {
        const Bytes bytes = read_file(bytecode_fixture(name));
        EXPECT_EQ(bytecode::read_records(bytes, name).constants.size(), 6U);
        for (std::size_t size = 0; size + 2 < bytes.size(); size += 7)
            EXPECT_THROW(bytecode::read_records(std::span(bytes).first(size), name), InputError)
                << name << size;
    }
}

}  // namespace
}  // namespace gt::test
