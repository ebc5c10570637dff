#include "explain/diagnose/bindings/slots.hpp"

#include <fmt/core.h>

#include <memory>
#include <set>
#include <tuple>

#include "scene/built_in_bindings.hpp"
#include "scene/draw.hpp"
#include "scene/scene_values.hpp"

namespace gt {
namespace {

/// Calls visit(pass, its number among all the scene's, the file that draws its owner on screen).
template <class AnyScene, class Visit>
void for_each_pass(AnyScene& scene, const Visit& visit) {
    int number = 0;
    for (const Draw& draw : draws_of(scene)) {
        auto& passes = passes_of(scene, draw.owner);
        for (auto& pass : passes) {
            const std::vector<SourceFile>& sources = passes.back().pixel->sources;
            visit(pass, number++, sources.empty() ? "" : sources[0].name);
        }
    }
}

void set_texels(ShaderPass& pass, const std::string& name, const TextureBinding& value) {
    TextureBinding& binding = pass.bindings.textures.at(name);
    binding.slices = value.slices;
    binding.swizzle = value.swizzle;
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
    pass.inputs[name] = value;
}

class ShaderSlots {
public:
    explicit ShaderSlots(Slots& slots) : slots_(&slots) {}

    void add(const Scene& scene, const ShaderPass& pass, int number, const std::string& file) {
        number_ = number;
        file_ = file;
        const Bindings bindings = bindings_of(scene, pass);
        for (const auto& [name, binding] : bindings.textures) add_texture(name, binding);
        for (const auto& [name, state] : bindings.samplers) {
            if (const Passes passes = join("sampler " + name))
                slots_->samplers.push_back({slot(name, passes, state, set_sampler, {every_texture})});
        }
        for (const auto& [name, input] : pass.inputs) {
            if (const Passes passes = join("input " + name))
                slots_->inputs.push_back(slot(name, passes, input, set_input));
        }
        for (const ShaderModulePtr& stage : {pass.vertex, pass.pixel}) {
            for (std::size_t i = 0; stage && i < stage->uniforms.size(); ++i)
                add_uniform(stage->uniforms[i], bindings);
        }
    }

private:
    using Passes = std::shared_ptr<std::set<int>>;
    static constexpr const char* every_texture = "every texture";

    /// Counts this pass among those that have this value by this name. Returns them if it is the first.
    Passes join(const std::string& name, const std::vector<TexturePtr>& slices = {},
                const std::vector<double>& numbers = {}) {
        Passes& passes = sharing_[{file_, name, slices, numbers}];
        const bool first = !passes;
        if (first) passes = std::make_shared<std::set<int>>();
        passes->insert(number_);
        return first ? passes : nullptr;
    }

    template <class Value>
    static Slot<Value> slot(const std::string& name, const Passes& passes, const Value& given,
                            void (*assign)(ShaderPass&, const std::string&, const Value&),
                            std::vector<std::string> families = {}) {
        const auto set = [name, passes, assign](Scene& scene, const Value& value) {
            for_each_pass(scene, [&](ShaderPass& pass, int number, const std::string&) {
                if (passes->contains(number)) assign(pass, name, value);
            });
        };
        return {name, name, given, set, std::move(families)};
    }

    void add_texture(const std::string& name, const TextureBinding& binding) {
        const Passes passes = binding.slices.empty() ? nullptr : join(name, binding.slices);
        if (!passes) return;
        const std::string family = "every texture of " + name.substr(0, name.rfind('['));
        slots_->textures.push_back({slot(name, passes, binding, set_texels, {family}),
                                    fmt::format("{} {}", file_, static_cast<int>(binding.shape))});
        if (slots_->textures.back().is_constant()) return;
        slots_->samplers.push_back({slot(name, passes, binding.sampler, set_sampler, {every_texture, family}),
                                    slots_->textures.size() - 1});
    }

    void add_uniform(const UniformDeclaration& uniform, const Bindings& bindings) {
        if (!uniform.used) return;
        const auto bound = bindings.numbers.find(uniform.name);
        std::vector<double> given = bound == bindings.numbers.end() ? uniform.initial : bound->second;
        given.resize(std::max(given.size(), uniform.span.count));
        const Passes passes = join(uniform.name, {}, given);
        if (!passes) return;
        slots_->numbers.push_back({slot(uniform.name, passes, given, set_numbers), uniform.name, uniform.type,
                                   static_cast<std::size_t>(uniform.rows),
                                   static_cast<std::size_t>(uniform.columns)});
    }

    Slots* slots_;
    int number_ = 0;
    std::string file_;
    std::map<std::tuple<std::string, std::string, std::vector<TexturePtr>, std::vector<double>>, Passes>
        sharing_;
};

/// Of the terrain, or of one mesh.
class BuiltInSlots {
public:
    using Samplers = std::function<SamplerOverrides&(Scene&)>;

    struct Named {
        std::string binding;  // In scene/built_in_bindings.
        std::string subject, label, kind;
        std::string family;                      // Of the texture.
        std::vector<std::string> sampled_alike;  // The families of its sampler.
    };

    BuiltInSlots(const Scene& scene, Slots& slots, Bindings table, Samplers samplers)
        : scene_(&scene), slots_(&slots), table_(std::move(table)), samplers_(std::move(samplers)) {}

    /// `member` finds it in a scene, constant or not.
    void texture(const Named& named, const auto& member) const {
        const TexturePtr& given = member(*scene_);
        if (given) add(named, given, [member](Scene& scene) -> TexturePtr& { return member(scene); });
    }

    void number(const std::string& subject, const std::string& key, const auto& member) const {
        const auto set = [member](Scene& scene, const std::vector<double>& value) {
            member(scene) = max(value[0], 1e-6);
        };
        const std::string label = subject == key ? key : fmt::format("{}'s {}", subject, key);
        slots_->numbers.push_back({{subject, label, {member(*scene_)}, set, {}, true}, key});
    }

private:
    void add(const Named& named, const TexturePtr& given,
             const std::function<TexturePtr&(Scene&)>& member) const {
        const auto set = [member](Scene& scene, const TextureBinding& value) {
            member(scene) = value.slices[0];
        };
        slots_->textures.push_back(
            {{named.subject, named.label, {.slices = {given}}, set, {named.family}, true}, named.kind});
        if (given->is_constant()) return;
        const auto set_state = [samplers = samplers_, name = named.binding](Scene& scene,
                                                                            const SamplerState& state) {
            samplers(scene)[name] = state;
        };
        slots_->samplers.push_back({{named.subject, named.label, table_.textures.at(named.binding).sampler,
                                     set_state, named.sampled_alike, true},
                                    slots_->textures.size() - 1});
    }

    const Scene* scene_;
    Slots* slots_;
    Bindings table_;
    Samplers samplers_;
};

constexpr const char* every_tiling_texture = "every texture that tiles";

void add_layer_slots(const BuiltInSlots& add, Family family, std::size_t j) {
    const std::string layer = fmt::format("layer {}", j);
    const auto named = [&](const char* array, const std::string& kind) {
        return BuiltInSlots::Named{
            element(array, j),
            layer,
            fmt::format("{}'s {}", layer, kind),
            kind,
            "every layer's " + kind,
            kind == "weight"
                ? std::vector<std::string>{"every layer's weight"}
                : std::vector<std::string>{"each texture of " + layer, "every layer", every_tiling_texture}};
    };
    add.texture(named("layer_albedo", "albedo"),
                [j](auto& s) -> auto& { return s.terrain.layers[j].albedo; });
    add.texture(named("layer_normal", "normal map"),
                [j](auto& s) -> auto& { return s.terrain.layers[j].normal; });
    add.number(layer, "scale", [j](auto& s) -> auto& { return s.terrain.layers[j].scale; });
    if (family == Family::terrain200)
        add.number(layer, "normal_scale", [j](auto& s) -> auto& { return s.terrain.layers[j].normal_scale; });
    if (family != Family::landscape) return;
    add.texture(named("layer_roughness", "roughness"),
                [j](auto& s) -> auto& { return s.terrain.layers[j].roughness.texture; });
    add.texture(named("layer_weight", "weight"),
                [j](auto& s) -> auto& { return s.terrain.layers[j].weight.texture; });
}

void add_terrain_slots(const Scene& scene, Slots& slots) {
    const BuiltInSlots add(scene, slots, terrain_bindings(scene),
                           [](Scene& s) -> SamplerOverrides& { return s.terrain.samplers; });
    const Technique& technique = scene.terrain.technique;
    const std::size_t layers = kernel_layers(scene).size();
    for (std::size_t j = 0; j < layers; ++j) add_layer_slots(add, technique.family, j);
    if (technique.family == Family::landscape) return;
    for (std::size_t k = 0; k < 2; ++k) {
        const std::string mask = fmt::format("mask {}", k);
        add.texture({element("masks", k), mask, mask, "mask", "each mask", {"each mask"}},
                    [k](auto& s) -> auto& { return s.terrain.masks[k]; });
    }
    for (const auto& [name, member] : {std::pair{"map_normal", &Terrain::map_normal},
                                       {"atlas", &Terrain::atlas},
                                       {"info", &Terrain::info}}) {
        add.texture({name, name, name, "map", name},
                    [map = member](auto& s) -> auto& { return s.terrain.*map; });
    }
    if (technique.family == Family::terrain200)
        add.number("contrast", "contrast", [](auto& s) -> auto& { return s.terrain.contrast; });
}

void add_mesh_slots(const Scene& scene, std::size_t i, Slots& slots) {
    const Mesh& mesh = scene.meshes[i];
    const BuiltInSlots add(scene, slots, mesh_bindings(scene, mesh),
                           [i](Scene& s) -> SamplerOverrides& { return s.meshes[i].samplers; });
    for (const auto& [binding, kind, member] : {std::tuple{"base_color", "albedo", &Mesh::base_color},
                                                {"normal_map", "normal map", &Mesh::normal},
                                                {"orm", "ORM map", &Mesh::orm}}) {
        add.texture({binding,
                     mesh.name,
                     fmt::format("{}'s {}", mesh.name, kind),
                     kind,
                     fmt::format("every mesh's {}", kind),
                     {"each texture of " + mesh.name, every_tiling_texture}},
                    [i, map = member](auto& s) -> auto& { return s.meshes[i].*map; });
    }
    add.number(mesh.name, "normal_strength", [i](auto& s) -> auto& { return s.meshes[i].normal_strength; });
}

}  // namespace

SceneEdit in_turn(std::vector<SceneEdit> edits) {
    return [edits = std::move(edits)](Scene& scene) {
        for (const SceneEdit& edit : edits) edit(scene);
    };
}

SceneEdit TextureSlot::filled(const Texel& value) const {
    TextureBinding binding = given;
    std::ranges::fill(binding.slices, constant_texture(value));
    return with(binding);
}

Slots slots_of(const Scene& scene) {
    Slots slots;
    ShaderSlots of_shaders(slots);
    for_each_pass(scene, [&](const ShaderPass& pass, int number, const std::string& file) {
        of_shaders.add(scene, pass, number, file);
    });
    add_terrain_slots(scene, slots);
    for (const int i : kernel_meshes(scene)) add_mesh_slots(scene, i, slots);
    return slots;
}

}  // namespace gt
