#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "exchange/import/dumped_frame.hpp"
#include "scene/bindings.hpp"
#include "shader/compile/compile.hpp"

namespace gt {

/// A flag, a number, a text, or lists and tables of those, on one line.
std::string toml_value(const Json& value);

/// A line for each key.
std::string toml_lines(const Json& table);

/// A stage of a draw, and those of the capture's values that it uses.
struct DumpedStage {
    CompiledShader shader;  // Its `pixel` is the stage, of either kind. Null if it is refused.
    std::string file;       // Among the scene's assets.
    std::string tables;     // TOML.
    Bindings numbers;       // Of its uniforms alone.
    std::vector<std::string> textures, refusals;
};

/// Compiles each of a frame's shaders once, and puts the files that they need in a scene's folder of assets.
class DumpedShaders {
public:
    /// `assets` lies beside the scene.
    DumpedShaders(const DumpedFrame& frame, std::filesystem::path assets)
        : frame_(frame), assets_(std::move(assets)) {}

    /// `stage` may be null, for a draw with no pixel stage. The names of the TOML's tables start with
    /// `table`.
    DumpedStage of(const Json& stage, ShaderStage kind, const std::string& table);

    /// Copies a file of the frame to the assets, and gives the path by which a scene names it.
    std::string asset(const Json& name);

    /// The same for new bytes, which are named by their hash.
    std::string asset(std::string_view stem, std::string_view extension, std::span<const std::uint8_t> bytes);

    const DumpedFrame& frame() const { return frame_; }
    const std::filesystem::path& assets() const { return assets_; }

private:
    DumpedStage compiled(const Json& stage, ShaderStage kind);

    const DumpedFrame& frame_;
    std::filesystem::path assets_;
    std::map<std::string, DumpedStage> compiled_;
};

std::string first_line_of(const std::exception& error);

}  // namespace gt
