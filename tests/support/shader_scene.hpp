#pragma once

#include <fmt/core.h>

#include <string>

#include "core/files.hpp"
#include "load/load_scene.hpp"
#include "support/folders.hpp"

namespace gt::test {

/// Flat ground from above, a world unit to a pixel, drawn by users' shaders in a folder of its own.
class FlatShaderScene {
public:
    void write(const std::string& file, const std::string& body) const {
        write_text(folder_ / file, "#version 450\n" + body);
    }

    LoadedScene load(const std::string& keys, int width = 16, int height = 8) const {
        return parse_scene(fmt::format("space = 'faf'\ncamera = {{ size = [{0}, {1}], top_down = true "
                                       "}}\n[terrain]\nheightmap = 0\nextent = [{0}, {1}]\n{2}",
                                       width, height, keys),
                           folder_ / "flat.toml");
    }

    /// One pixel stage, whose body starts on line 3. It has `p`, the position, and writes `o`.
    LoadedScene with(const std::string& body, const std::string& keys = "", int width = 16,
                     int height = 8) const {
        write("a.frag", "in vec3 p; out vec4 o;\n" + body);
        return load("[terrain.shader]\nfile = 'a.frag'\ninputs = { p = 'position' }\n" + keys, width, height);
    }

private:
    TempFolder folder_;
};

}  // namespace gt::test
