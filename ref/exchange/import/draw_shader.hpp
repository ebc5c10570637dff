#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/json.hpp"
#include "shader/compile/compile.hpp"

namespace gt {

/// A file that frame.json names. It must lie in the dump's own folder.
std::filesystem::path dumped_file(const std::filesystem::path& dump, const Json& name);

/// A flag, a number, a text, or lists and tables of those, on one line.
std::string toml_value(const Json& value);

/// A draw's pixel shader, and those of the capture's values that it uses.
struct DrawShader {
    struct Output {
        int target = 0;
        std::string layer;
        std::size_t components = 0;
        bool operator==(const Output&) const = default;
    };

    std::string toml;  // The [draw.shader] tables.
    std::vector<Output> outputs;
    std::set<std::string> files;  // Of the dump.
    std::vector<std::string> textures, refusals;
};

/// Compiles each of a dump's shaders once.
class DumpedShaders {
public:
    explicit DumpedShaders(std::filesystem::path dump) : dump_(std::move(dump)) {}

    /// The TOML looks for its files in the folder `assets`.
    DrawShader of(const Json& draw, const std::string& assets);

private:
    struct Compiled {
        ShaderModulePtr module;
        std::string refusal;
    };
    const Compiled& compiled(const Json& shader);

    std::filesystem::path dump_;
    std::map<std::string, Compiled> compiled_;
};

}  // namespace gt
