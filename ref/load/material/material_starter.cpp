#include "load/material/material_starter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/toml/toml_string.hpp"
#include "load/material/material_library.hpp"
#include "load/material/material_shader.hpp"
#include "load/material/stand_in_textures.hpp"
#include "load/shader/guess.hpp"
#include "load/shader/read_source.hpp"
#include "unreal/node_classes.hpp"

namespace gt {
namespace {

namespace fs = std::filesystem;

/// Flat ground hides a normal in the wrong space. The cells are a metre, as Unreal's are by default.
constexpr std::string_view sloping_ground =
    R"(# Each line marked "guess" is one: replace it with your own, such as a texture exported from Unreal.
format = 1
space = "unreal"  # z is up; centimetres.

[camera]
size = [640, 360]
position = [820, 3050, 1330]
look_at = [1450, 1500, 620]
fov_horizontal = 55

[sun]
direction = [-0.85, 0.3, 0.33]  # Towards the sun.

[terrain]
heightmap = { generate = "slope", size = 33, features = 1, bumps = 0.06, tilt = [0, -0.5] }
extent = 3200
height_range = [0, 1300]
)";

constexpr std::string_view plain_landscape = R"(technique = "LandscapeLayerBlend"

[[terrain.layer]]
material = { generate = "sand", size = 128 }
scale = 500
)";

constexpr std::string_view rock = R"(
[[mesh]]
file = { generate = "rock", size = [5.5, 3.6, 5], skirt = 0.3 }  # Or "rock.fbx", .glb, .gltf, .obj.
position = [1450, 1500]  # Two numbers stand it on the ground.
)";

/// Whichever way its switches are set.
struct Role {
    bool writes = false, reads = false, has_layers = false;
    bool is_landscape() const { return writes || (has_layers && !reads); }
};

Role role_of(unreal::Project& project, const unreal::Material& material) {
    Role role;
    for (const auto& [owner, node] : all_nodes(project, material)) {
        role.writes = role.writes || node->type == "RuntimeVirtualTextureOutput";
        role.reads = role.reads || is_page_sample(*node);
        role.has_layers = role.has_layers || node->type.starts_with("Landscape");
    }
    return role;
}

/// Only a level says which landscape a mesh stands on. The likeliest come first: those with layers, then
/// instances, then the nearest in the project's folders.
std::vector<unreal::Material> page_writers(unreal::Project& project, const unreal::Asset& reader) {
    std::multimap<std::tuple<bool, bool, std::ptrdiff_t>, unreal::Material, std::greater<>> ranked;
    std::map<const unreal::Asset*, Role> roles;
    for (const fs::path& file : project.files_beside(reader)) {
        try {
            const unreal::Asset& asset = project.open_as_stored(file);
            if (asset.kind != unreal::AssetKind::material && asset.kind != unreal::AssetKind::instance)
                continue;
            unreal::Material material = resolve_material(project, asset);
            if (!roles.contains(material.base)) roles[material.base] = role_of(project, material);
            const Role& role = roles[material.base];
            if (!role.writes) continue;
            const auto shared = std::distance(file.begin(), std::ranges::mismatch(file, reader.file).in1);
            ranked.emplace(std::tuple(role.has_layers, material.base != &asset, shared), std::move(material));
        } catch (const InputError&) {
            continue;  // lint reports what cannot be read.
        }
    }
    std::vector<unreal::Material> writers;
    for (auto& [rank, material] : ranked) writers.push_back(std::move(material));
    return writers;
}

/// With the content type of the colour texture that the material reads.
std::string volume_table(unreal::Project& project, const unreal::Material& material) {
    std::string_view content = "specular";
    for (const auto& [owner, node] : all_nodes(project, material)) {
        const std::string& type = node->properties.text("MaterialType");
        if (type == "BaseColor_Normal_Roughness") content = "roughness";
        if (type.ends_with("YCoCg")) content = "ycocg";
    }
    return fmt::format(
        "\n[[volume]]\norigin = [0, 0, -100]\nsize = [3200, 3200, 1600]\ntile_count = 16\ntile_size = 64\n"
        "content = \"{}\"\n",
        content);
}

class Starter {
public:
    Starter(const ShaderHints& hints, fs::path folder) : folder_(std::move(folder)) {
        source_.file = hints.file;
        source_.include = hints.include;
        source_.prelude = hints.prelude;
        for (const std::string& define : hints.defines) add_define(source_.defines, define);
    }

    std::string scene() {
        const unreal::Material material = library_.open(source_.file);
        const Role role = role_of(project_, material);
        std::string toml(sloping_ground);
        if (role.is_landscape()) {
            toml += shader_tables(material, true);
            if (!role.writes) return toml;
            toml += volume_table(project_, material) +
                    "\n# To see what it writes there, add a rock that fades into it:";
            for (const char c : std::string(rock) + "blend = {}")
                toml += c == '\n' ? "\n# " : std::string(1, c);
            return toml + "\n";
        }
        const auto writers =
            role.reads ? page_writers(project_, *material.asset) : std::vector<unreal::Material>{};
        if (writers.empty()) {
            if (role.reads)
                toml += "# guess: no material of the project has a Runtime Virtual Texture Output.\n";
            toml += plain_landscape;
        } else {
            toml += shader_tables(writers[0], true, std::span(writers).subspan(1));
        }
        if (role.reads) toml += volume_table(project_, material);
        return toml + std::string(rock) + shader_tables(material, false);
    }

private:
    std::string quoted(const fs::path& file) const {
        return toml_string(to_utf8(proximate(absolute(file), absolute(folder_))));
    }

    std::string shader_tables(const unreal::Material& material, bool landscape,
                              std::span<const unreal::Material> others = {}) {
        constexpr std::size_t most_others = 5;
        const std::string_view table = landscape ? "terrain.shader" : "mesh.shader";
        std::string toml = fmt::format("\n[{}]\nfile = {}{}\n", table, quoted(material.asset->file),
                                       others.empty() ? "" : "  # guess; these write pages too:");
        for (const unreal::Material& other : others.first(std::min(others.size(), most_others)))
            toml += fmt::format("# file = {}\n", quoted(other.asset->file));
        for (const auto& [key, files] :
             {std::pair("include", source_.include), std::pair("prelude", source_.prelude)}) {
            std::vector<std::string> paths;
            for (const fs::path& file : files) paths.push_back(quoted(file));
            if (!paths.empty()) toml += fmt::format("{} = [{}]\n", key, fmt::join(paths, ", "));
        }
        for (const auto& [name, value] : source_.defines)
            toml += fmt::format("defines.{} = {}\n", toml_key(name), toml_string(value));
        toml += switch_lines(material);

        unreal::Setup setup = material_setup(source_);
        setup.landscape = landscape;
        std::vector translations{translate(project_, material, setup)};
        if (landscape) {
            setup.drawing = unreal::Drawing::pages;
            translations.push_back(translate(project_, material, setup));
        }
        // Those behind switches too, so that the scene still renders when one is thrown.
        translations.push_back({.textures = all_textures(project_, material)});
        return toml + stand_in_textures(translations, landscape, folder_);
    }

    /// The static switches as they stand, as comments. A master material may have hundreds.
    std::string switch_lines(const unreal::Material& material) {
        constexpr std::size_t most_switches = 12;
        std::map<std::string, bool> switches;
        for (const auto& [owner, node] : all_nodes(project_, material)) {
            if (parameter_kind(*node) == unreal::ParameterKind::static_switch)
                switches.emplace(node->properties.text("ParameterName"),
                                 material.value_of(*node) == unreal::Value(true));
        }
        std::string toml = "# uniforms.NAME = VALUE sets any parameter or switch, by its name in Unreal.\n";
        if (switches.size() > most_switches) return toml;
        for (const auto& [name, on] : switches)
            toml += fmt::format("# uniforms.{} = {}\n", toml_key(name), on);
        return toml;
    }

    fs::path folder_;
    ShaderSource source_;
    MaterialLibrary library_;
    unreal::Project& project_ = library_.project;
};

}  // namespace

std::string material_starter(const ShaderHints& hints, const fs::path& folder) {
    if (!hints.entry.empty() || !hints.technique.empty() || !hints.vertex.empty() || !hints.map.empty()) {
        throw InputError(fmt::format("{}: a material takes no --entry, --technique, --vertex or --map",
                                     to_utf8(hints.file)));
    }
    return Starter(hints, folder).scene();
}

}  // namespace gt
