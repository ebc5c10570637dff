#pragma once

#include "app/cli/program_test.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "image/read.hpp"

namespace gt::test {

/// Runs the program on s.toml: flat ground from above, 16 pixels a side, drawn by a.frag.
class ShaderProgramTest : public ProgramTest {
protected:
    void write_scene(const std::string& keys) const {
        write_text(
            path("s.toml"),
            "camera = { size = [16, 16], top_down = true }\nterrain.heightmap = 0\nterrain.extent = 4\n"
            "[terrain.shader]\nfile = 'a.frag'\ninputs = { uv = 'uv' }\n" +
                keys);
    }

    /// `text` starts on line 3, and has `uv` and the output `o`.
    void write_shader(const std::string& text, const std::string& file = "a.frag") const {
        write_text(
            path(file),
            "#version 450\nlayout(location = 0) in vec2 uv; layout(location = 0) out vec4 o;\n" + text);
    }

    Json json_of(Words words) const {
        words.emplace_back("--json");
        return Json::parse(run(words).out);
    }

    /// The reference's, at the first pixel.
    std::vector<float> colour() const {
        EXPECT_THAT(run({"render", "s.toml", "--out", "rendered"}), exits_with(0));
        std::vector<float> rgba;
        const Image frame = read_image(path("rendered/s.exr"));
        for (const char* name : {"R", "G", "B", "A"}) rgba.push_back(frame.find(name)->values[0]);
        return rgba;
    }

    void expect_the_device_to_agree() const {
        if (GT_HAS_GPU == 0) return;
        EXPECT_THAT(run({"check", "s.toml", "--shader", "a.frag"}), exits_with(0));
    }
};

}  // namespace gt::test
