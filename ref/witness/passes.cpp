#include "witness/passes.hpp"

#include "scene/api_rules.hpp"
#include "scene/built_in_bindings.hpp"
#include "scene/draw.hpp"
#include "shader/compile/compile.hpp"
#include "witness/bind.hpp"
#include "witness/source.hpp"

namespace gt::witness {
namespace {

/// These passes have row 0 at the top in any language. Vulkan's rules are OpenGL's but for that.
ShaderModulePtr with_rows_down(const ShaderModulePtr& module) {
    if (!rules_of(module->api).rows_run_up) return module;
    const auto turned = std::make_shared<ShaderModule>(*module);
    turned->api = Api::vulkan;
    return turned;
}

class KernelPasses {
public:
    KernelPasses(const Scene& scene, Replacements replacements)
        : scene_(scene), replacements_(std::move(replacements)), defines_(scene_defines(scene)) {
        for (auto& [name, module] : replacements_) module = with_rows_down(module);
        define("USER_NORMALS", replaces("terrain_normals"));
        define("USER_ALBEDO", replaces("terrain_albedo"));
        define("USER_MESH", replaces("mesh_material"));
    }

    ShaderPasses of_terrain() {
        Bindings table = with_shared(terrain_bindings(scene_));
        ShaderPasses passes;
        if (pages_are_read(scene_)) passes.push_back(of_pages());
        for (const char* name : {"terrain_normals", "terrain_albedo"}) {
            if (replaces(name)) passes.push_back(bound_to(table, replacements_.at(name), name));
        }
        table.textures["user_normals"].pass = "terrain_normals";
        table.textures["user_albedo"].pass = "terrain_albedo";
        const bool landscape = scene_.terrain.technique.family == Family::landscape;
        for (const auto& [file, buffer] :
             {std::pair{"faf_normals.frag", "buffer1"}, {"faf_combine.frag", "buffer2"}}) {
            if (landscape) break;
            passes.emplace_back(ours(table, file, buffer)).storage =
                scene_.terrain.exact_normal_buffers ? TargetStorage::single : TargetStorage::unorm8;
            table.textures[buffer].pass = buffer;
        }
        passes.push_back(last(table, landscape ? "landscape.frag" : "faf_albedo.frag"));
        return passes;
    }

    ShaderPass of_pages() {
        const Bindings table = with_shared(terrain_bindings(scene_));
        const bool replaced = replaces("page_writer");
        ShaderPass pass = replaced ? bound_to(table, replacements_.at("page_writer"), pages_pass)
                                   : ours(table, "page_writer.frag", pages_pass);
        pass.outputs = {{0, std::string(albedo_and_roughness)},
                        {1, std::string(replaced ? normal_and_height : "normal")}};
        return pass;
    }

    ShaderPasses of_mesh(const Mesh& mesh) {
        Bindings table = with_shared(mesh_bindings(scene_, mesh));
        table.textures["ground_albedo"].ground = GroundBuffer::albedo;
        table.textures["ground_normal"].ground = GroundBuffer::normal;
        table.textures["ground_state"].ground = GroundBuffer::state;
        ShaderPasses passes;
        if (replaces("mesh_material"))
            passes.push_back(bound_to(table, replacements_.at("mesh_material"), "mesh_material"));
        for (std::size_t i = 0; i < 3; ++i)
            table.textures[element("user_mesh", i)].pass =
                i == 0 ? "mesh_material" : element("mesh_material", i);
        define("BLEND", mesh.blend.enabled && !scene_.volumes.empty());
        passes.push_back(last(table, "mesh.frag"));
        defines_.pop_back();
        return passes;
    }

private:
    bool replaces(std::string_view function) const { return replacements_.contains(function); }
    void define(const char* name, bool value) { defines_.push_back({name, value ? "1" : "0"}); }

    Bindings with_shared(Bindings table) const {
        table.numbers.merge(scene_bindings(scene_).numbers);
        table.numbers["origin"] = {0, 0, 0};
        return table;
    }

    ShaderPass ours(const Bindings& table, std::string_view file, std::string_view name) {
        const std::string text = text_of(file, defines_);
        ShaderModulePtr& module = compiled_[text];
        if (!module) module = with_rows_down(compile_text(text, file));
        ShaderPass pass = bound_to(table, module, name);
        pass.ours = true;
        return pass;
    }

    ShaderPass last(const Bindings& table, std::string_view file) {
        ShaderPass pass = ours(table, file, "");
        pass.outputs = {
            {0, "lit"}, {1, "albedo"}, {2, "normal"}, {3, "roughness"}, {4, "fade"}};  // frame.glsl
        return pass;
    }

    const Scene& scene_;
    Replacements replacements_;
    std::vector<Define> defines_;
    std::map<std::string, ShaderModulePtr> compiled_;
};

void replace_kernels(Scene& scene, const Replacements& replacements, bool terrain, bool meshes) {
    KernelPasses passes(scene, replacements);
    if (terrain && runs(scene, "terrain_albedo")) scene.terrain.shader = passes.of_terrain();
    for (const int i : kernel_meshes(scene)) {
        if (meshes) scene.meshes[i].shader = passes.of_mesh(scene.meshes[i]);
    }
}

}  // namespace

bool runs(const Scene& scene, std::string_view function) { return !owners_running(scene, function).empty(); }

void replace_functions(Scene& scene, const Replacements& replacements) {
    const std::size_t of_meshes = replacements.count("mesh_material");
    replace_kernels(scene, replacements, replacements.size() > of_meshes, of_meshes > 0);
}

Scene as_passes(Scene scene) {
    replace_kernels(scene, {}, true, true);
    return scene;
}

ShaderModulePtr surface_function(const Scene& scene, std::string_view function) {
    std::vector<Define> defines = scene_defines(scene);
    defines.push_back(
        {"SURFACE", function == "terrain_normals" ? "vec4(surface_normal(), 0.0)" : "surface_albedo()"});
    return compile_text(text_of("surface.frag", defines));
}

ShaderPass our_pages_pass(const Scene& scene) { return KernelPasses(scene, {}).of_pages(); }

}  // namespace gt::witness
