#include "explain/diagnose/bindings/slots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "scene/scene_values.hpp"

namespace gt {
namespace {

/// Calls visit(file, pass), where `file` is the one that draws the pass's owner on screen.
template <class AnyScene, class Visit>
void for_each_pass(AnyScene& scene, const Visit& visit) {
    const auto visit_all = [&](auto& passes) {
        for (auto& pass : passes) {
            const std::vector<SourceFile>& sources = passes.back().pixel->sources;
            visit(sources.empty() ? "" : sources[0].name, pass);
        }
    };
    visit_all(scene.terrain.shader);
    for (auto& mesh : scene.meshes) visit_all(mesh.shader);
}

template <class Value, class Assign>
Slot<Value> shader_slot(const std::string& file, const std::string& name, const Value& given, Assign assign) {
    return {name, name, given, [file, name, assign](Scene& scene, const Value& value) {
                for_each_pass(scene, [&](const std::string& other, ShaderPass& pass) {
                    if (other == file) assign(pass, name, value);
                });
            }};
}

void set_texels(ShaderPass& pass, const std::string& name, const TextureBinding& value) {
    const auto found = pass.bindings.textures.find(name);
    if (found == pass.bindings.textures.end()) return;
    found->second.slices = value.slices;
    found->second.swizzle = value.swizzle;
}

void set_sampler(ShaderPass& pass, const std::string& name, const SamplerState& value) {
    if (pass.bindings.textures.contains(name)) pass.bindings.textures[name].sampler = value;
    if (pass.bindings.samplers.contains(name)) pass.bindings.samplers[name] = value;
}

void set_numbers(ShaderPass& pass, const std::string& name, const std::vector<double>& value) {
    pass.scene_values.erase(name);
    pass.bindings.numbers[name] = value;
}

void set_input(ShaderPass& pass, const std::string& name, const InputBinding& value) {
    if (pass.inputs.contains(name)) pass.inputs[name] = value;
}

void add_shader_slots(const Scene& scene, Slots& slots) {
    std::set<std::pair<std::string, std::string>> seen;
    for_each_pass(scene, [&](const std::string& file, const ShaderPass& pass) {
        const auto is_new = [&](const std::string& name) { return seen.emplace(file, name).second; };
        const Bindings bindings = bindings_of(scene, pass);
        for (const auto& [name, binding] : bindings.textures) {
            if (binding.slices.empty() || !is_new(name)) continue;
            slots.textures.push_back({shader_slot(file, name, binding, set_texels),
                                      fmt::format("{} {}", file, static_cast<int>(binding.shape))});
            slots.samplers.push_back(shader_slot(file, name, binding.sampler, set_sampler));
        }
        for (const auto& [name, state] : bindings.samplers) {
            if (is_new(name)) slots.samplers.push_back(shader_slot(file, name, state, set_sampler));
        }
        for (const auto& [name, input] : pass.inputs) {
            if (is_new("in " + name)) slots.inputs.push_back(shader_slot(file, name, input, set_input));
        }
        for (const ShaderModulePtr& stage : {pass.vertex, pass.pixel}) {
            if (!stage) continue;
            for (const UniformDeclaration& uniform : stage->uniforms) {
                if (!uniform.used || !is_new(uniform.name)) continue;
                const auto bound = bindings.numbers.find(uniform.name);
                std::vector<double> given = bound == bindings.numbers.end() ? uniform.initial : bound->second;
                given.resize(std::max(given.size(), uniform.span.count));
                slots.numbers.push_back({shader_slot(file, uniform.name, given, set_numbers), uniform.name,
                                         uniform.type, static_cast<std::size_t>(uniform.rows),
                                         static_cast<std::size_t>(uniform.columns)});
            }
        }
    });
}

/// `member` finds a texture or a number in a scene, constant or not.
class BuiltInSlots {
public:
    BuiltInSlots(const Scene& scene, Slots& slots) : scene_(&scene), slots_(&slots) {}

    void texture(const std::string& subject, const std::string& kind, const auto& member) const {
        const TexturePtr& given = member(*scene_);
        if (!given) return;
        const auto set = [member](Scene& scene, const TextureBinding& value) {
            member(scene) = value.slices[0];
        };
        slots_->textures.push_back(
            {{subject, fmt::format("{}'s {}", subject, kind), {.slices = {given}}, set}, kind, true});
    }

    void number(const std::string& subject, const std::string& key, const auto& member) const {
        const auto set = [member](Scene& scene, const std::vector<double>& value) {
            member(scene) = max(value[0], 1e-6);
        };
        slots_->numbers.push_back(
            {{subject, fmt::format("{}'s {}", subject, key), {member(*scene_)}, set}, key});
    }

private:
    const Scene* scene_;
    Slots* slots_;
};

}  // namespace

Slots slots_of(const Scene& scene) {
    Slots slots;
    add_shader_slots(scene, slots);
    const BuiltInSlots add(scene, slots);
    const Family family = scene.terrain.technique.family;
    for (std::size_t j = 0; scene.terrain.shader.empty() && j < scene.terrain.layers.size(); ++j) {
        const std::string layer = fmt::format("layer {}", j);
        add.texture(layer, "albedo", [j](auto& s) -> auto& { return s.terrain.layers[j].albedo; });
        add.texture(layer, "normal map", [j](auto& s) -> auto& { return s.terrain.layers[j].normal; });
        add.number(layer, "scale", [j](auto& s) -> auto& { return s.terrain.layers[j].scale; });
        if (family == Family::terrain200)
            add.number(layer, "normal_scale",
                       [j](auto& s) -> auto& { return s.terrain.layers[j].normal_scale; });
        if (family != Family::landscape) continue;
        add.texture(layer, "roughness",
                    [j](auto& s) -> auto& { return s.terrain.layers[j].roughness.texture; });
        add.texture(layer, "weight", [j](auto& s) -> auto& { return s.terrain.layers[j].weight.texture; });
    }
    for (std::size_t k = 0; scene.terrain.shader.empty() && family != Family::landscape && k < 2; ++k)
        add.texture(fmt::format("mask {}", k), "weights",
                    [k](auto& s) -> auto& { return s.terrain.masks[k]; });
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
        const Mesh& mesh = scene.meshes[i];
        if (!mesh.shader.empty()) continue;
        add.texture(mesh.name, "albedo", [i](auto& s) -> auto& { return s.meshes[i].base_color; });
        add.texture(mesh.name, "normal map", [i](auto& s) -> auto& { return s.meshes[i].normal; });
        add.texture(mesh.name, "ORM map", [i](auto& s) -> auto& { return s.meshes[i].orm; });
    }
    return slots;
}

}  // namespace gt
