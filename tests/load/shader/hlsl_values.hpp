#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/files.hpp"
#include "load/small_scene.hpp"
#include "render/render.hpp"

namespace gt::test {

struct Worked {
    std::string expression;  // With N() around what is tried both as a constant and as a variable.
    double value;
};

/// Values worked by hand from the formulas of Microsoft's HLSL reference.
class HlslValues : public SmallScene {
protected:
    Image draw(const std::string& shader, std::size_t width, const std::string& keys = "") const {
        write_text(folder / "a.hlsl", shader);
        return render(
                   parse(fmt::format("camera = {{ size = [{}, 2], top_down = true }}\n[terrain]\nheightmap = "
                                     "0\nextent = [{}, 2]\n[terrain.shader]\nfile = 'a.hlsl'\n{}",
                                     width, width, keys))
                       .scene)
            .frame;
    }

    void expect(const std::vector<Worked>& cases, const std::string& declarations = "",
                const std::string& keys = "") const {
        const char* heading = later_model ? "SV_Position) : SV_Target" : "VPOS) : COLOR";
        std::string body;
        for (std::size_t i = 0; i < cases.size(); ++i)
            body += fmt::format("if (int(p.x) == {}) r = {};\n", i, cases[i].expression);
        for (const std::string number : {"(x)", "((x) + zero)"}) {
            const Image frame = draw(fmt::format("#define N(x) {}\nint zero = 0; {}\nfloat4 main(float2 p : "
                                                 "{} {{ float r, t, u;\n{}return r; }}",
                                                 number, declarations, heading, body),
                                     cases.size(), keys);
            for (std::size_t i = 0; i < cases.size(); ++i) {
                EXPECT_NEAR(frame.find("R")->values[i], cases[i].value, 1e-6 * (1 + abs(cases[i].value)))
                    << cases[i].expression << " with " << number;
            }
        }
    }

    bool later_model = false;  // 4 or 5, and not Direct3D 9's.
};

}  // namespace gt::test
