#include "load/shader/read_shader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "image/frame.hpp"
#include "load/material/read_material.hpp"
#include "load/shader/bind.hpp"
#include "load/shader/faf_interface.hpp"
#include "load/shader/read_source.hpp"

namespace gt {
namespace {

/// A ground buffer that is bound and never read needs no pages.
bool reads_ground(const Mesh& mesh) {
    for (const ShaderPass& pass : mesh.shader) {
        for (const auto& [name, binding] : pass.bindings.textures) {
            const std::string declared = name.substr(0, name.ends_with(']') ? name.rfind('[') : name.size());
            const auto is_read = [&](const TextureDeclaration& texture) {
                return texture.used && texture.name == declared;
            };
            const bool in_vertex = pass.vertex && std::ranges::any_of(pass.vertex->textures, is_read);
            if (binding.ground && (in_vertex || std::ranges::any_of(pass.pixel->textures, is_read)))
                return true;
        }
    }
    return false;
}

constexpr std::size_t most_passes = 16;

/// That each pass can be drawn after those before it.
void check_order(const std::vector<Setting>& entries, const ShaderPasses& passes, bool terrain) {
    for (std::size_t i = 0; i < passes.size(); ++i) {
        const ShaderPass& pass = passes[i];
        const Setting& entry = entries[i];
        const auto earlier = std::span(passes).first(i);
        const bool last = i + 1 == passes.size();
        const bool pages = pass.name == pages_pass;
        if (!last) entry["name"].required("a name by which a later pass can read this one");
        if (pages && (!terrain || (last && i > 0)))
            entry["name"].fail("is \"pages\", which only a terrain's pass before its last can be");
        if (!last && !pages && entry["outputs"])
            entry["outputs"].fail("is for the last pass; an earlier one writes location 0 to its target");
        for (const ShaderPass& other : earlier) {
            if (other.name == pass.name && other.storage != pass.storage)
                entry["storage"].fail(
                    "differs from that of an earlier pass of the same name, whose target it shares");
        }
        for (const auto& [name, texture] : pass.bindings.textures) {
            if (texture.ground && terrain)
                entry["textures"][name].fail("reads the RVT volumes, which only a mesh's shader can");
            if (texture.pass.empty()) continue;
            if (texture.pass == pages_pass || (texture.pass == pass.name && !last) ||
                std::ranges::count(earlier, texture.pass, &ShaderPass::name) == 0) {
                entry["textures"][name].fail(
                    fmt::format("reads the pass {}, but no earlier pass draws another target of that name",
                                texture.pass));
            }
        }
    }
}

bool reads_volumes(const Mesh& mesh) {
    if (mesh.shader.empty()) return mesh.blend.enabled;
    return std::ranges::any_of(mesh.shader, [](const ShaderPass& pass) {
        return std::ranges::any_of(pass.bindings.textures,
                                   [](const auto& texture) { return texture.second.ground.has_value(); });
    });
}

void check_pages(const Setting& settings, const Scene& scene) {
    const ShaderPasses& passes = scene.terrain.shader;
    if (passes.empty() || scene.volumes.empty() || std::ranges::none_of(scene.meshes, reads_volumes)) return;
    const auto pass =
        passes.size() == 1 ? passes.begin() : std::ranges::find(passes, pages_pass, &ShaderPass::name);
    if (pass == passes.end())
        settings.fail("has several passes, so name the one that writes the RVT pages \"pages\"");
    if (pass->vertex)
        settings.fail(
            "writes the RVT pages with a pass that has a vertex stage; add a pass named \"pages\" that has "
            "none");
    for (const auto& [name, texture] : pass->bindings.textures) {
        if (!texture.pass.empty())
            settings.fail(
                fmt::format("writes the RVT pages with a pass that reads another pass, as {}", name));
    }
    if (std::ranges::none_of(pass->outputs, [](const auto& output) { return output.second == "albedo"; })) {
        settings.fail(
            "writes the RVT pages, so it needs an output that gives albedo, as in outputs = { 0 = "
            "\"albedo\", 1 = \"normal\", 2 = \"roughness\" }");
    }
}

}  // namespace

void read_shaders(const Setting& root, const LoadOptions& options, TextureReader& textures,
                  LoadedScene& loaded) {
    Scene& scene = loaded.scene;
    std::vector<Setting> owners = root["mesh"].entries();
    owners.push_back(root["terrain"]);
    std::vector<ShaderSource> sources;
    for (const Setting& owner : owners) {
        const std::vector<Setting> entries = owner["shader"].entries();
        if (owner["shader"] && (entries.empty() || entries.size() > most_passes))
            owner["shader"].refuse(fmt::format("a table, or a list of 1 to {} passes", most_passes));
        for (const Setting& entry : entries) {
            if (!is_material_table(entry)) {
                entry.allow({"file",      "language",     "entry",   "technique",      "technique_pass",
                             "vertex",    "vertex_entry", "defines", "vertex_defines", "include",
                             "prelude",   "inputs",       "outputs", "uniforms",       "textures",
                             "samplers",  "buffers",      "unbound", "name",           "storage",
                             "interface", "basis",        "state",   "front"});
            }
            const bool faf = entry["interface"] && entry["interface"].choice({"faf"}, 0) == 0;
            if (faf && (entries.size() > 1 || &owner != &owners.back()))
                entry["interface"].fail("is for a terrain's only shader, whose passes are then the game's");
            if (entry["basis"] && !faf) entry["basis"].fail("is only for interface = \"faf\"");
            sources.push_back(read_source(entry, textures.assets()));
        }
    }

    const std::vector<bool> swapped =
        options.swap ? apply_swap(*options.swap, sources) : std::vector(sources.size(), false);
    std::size_t next = 0;
    std::map<std::string, CompiledShader> compiled;  // Many meshes may have one shader.
    MaterialReader materials(textures, loaded, options.revision);
    for (std::size_t i = 0; i < owners.size(); ++i) {
        const bool terrain = i + 1 == owners.size();
        const std::vector<Setting> entries = owners[i]["shader"].entries();
        if (!entries.empty() && entries[0]["interface"]) {
            scene.terrain.shader =
                faf_passes(entries[0], owners[i], sources[next], swapped[next], loaded.map, textures);
            break;
        }
        if (!entries.empty() && unreal::is_asset_path(sources[next].file)) {
            materials.read(owners[i], terrain ? terrain_object : first_mesh_object + static_cast<int>(i),
                           sources[next], swapped[next]);
            ++next;
            continue;
        }
        ShaderPasses passes;
        for (const Setting& entry : entries) {
            const std::string key =
                entry.without(std::to_array<std::string_view>({"inputs", "outputs", "uniforms", "textures"}))
                    .spelling();
            if (!compiled.contains(key)) compiled[key] = compile_recorded(sources[next], textures.assets());
            passes.push_back(bound_pass(entry, compiled[key], {}, swapped[next++], textures));
        }
        check_order(entries, passes, terrain);
        if (terrain) scene.terrain.shader = passes;
        for (Mesh& mesh : scene.meshes) {
            if (passes.empty() || mesh.object != first_mesh_object + static_cast<int>(i)) continue;
            mesh.shader = passes;
            mesh.blend.enabled = reads_ground(mesh);
        }
    }
    check_pages(root["terrain"]["shader"], scene);
}

}  // namespace gt
