#include "load/material/material_textures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "load/material/material_settings.hpp"
#include "load/material/material_shader.hpp"
#include "load/material/stand_in_textures.hpp"
#include "load/shader/bind.hpp"

namespace gt {
namespace {

using Use = unreal::TextureSlot::Use;

/// Whichever way the switches are set.
struct KnownNames {
    std::set<std::string> images, layers;
};

KnownNames known_names(unreal::Project& project, const unreal::Material& material) {
    KnownNames known;
    for (const unreal::TextureSlot& slot : all_textures(project, material)) {
        (slot.use == Use::layer_weight ? known.layers : known.images).insert(slot.name);
        if (!slot.path.empty()) known.images.insert(unreal::asset_name(slot.path));
    }
    return known;
}

SamplerState scene_sampler(const Scene& scene, Address address) {
    return {.address = {address, address, address}, .filter = scene.filter, .anisotropy = scene.anisotropy};
}

SamplerState sampler_of(const unreal::TextureSlot& slot, const Scene& scene) {
    if (slot.use == Use::layer_weight) return {.address = {Address::clamp, Address::clamp, Address::clamp}};
    SamplerState state = scene_sampler(scene, Address::wrap);
    if (slot.asset == nullptr) return state;
    const unreal::Properties& settings = slot.asset->settings;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const std::string& mode = settings.text(axis == 0 ? "AddressX" : "AddressY");
        state.address[axis] = mode == "TA_Clamp"    ? Address::clamp
                              : mode == "TA_Mirror" ? Address::mirror
                                                    : Address::wrap;
    }
    const std::string& filter = settings.text("Filter");
    if (filter == "TF_Nearest" || filter == "TF_Bilinear" || filter == "TF_Trilinear") {
        state.filter = filter == "TF_Nearest"    ? Filter::point
                       : filter == "TF_Bilinear" ? Filter::bilinear
                                                 : Filter::trilinear;
        state.anisotropy = 1;
    }
    state.mips = settings.text("MipGenSettings") != "TMGS_NoMipmaps";
    return state;
}

bool is_used(const std::vector<TextureDeclaration>& declared, std::string_view name) {
    return std::ranges::any_of(declared,
                               [&](const TextureDeclaration& one) { return one.used && one.name == name; });
}

/// What the translation's library declares.
void bind_shared(const Scene& scene, ShaderPass& pass) {
    for (const auto& [name, buffer] :
         {std::pair("ground_albedo", GroundBuffer::albedo), std::pair("ground_normal", GroundBuffer::normal),
          std::pair("ground_state", GroundBuffer::state)}) {
        if (is_used(pass.pixel->textures, name)) pass.bindings.textures[name].ground = buffer;
    }
    for (const auto& [name, address] :
         {std::pair("shared_wrap", Address::wrap), std::pair("shared_clamp", Address::clamp)}) {
        if (is_used(pass.pixel->samplers, name)) pass.bindings.samplers[name] = scene_sampler(scene, address);
    }
}

}  // namespace

MaterialTextures::MaterialTextures(const Setting& entry, unreal::Project& project,
                                   const unreal::Material& material, bool lenient)
    : entry_(entry) {
    const KnownNames known = known_names(project, material);
    if (entry["unbound"].choice({"error", "zero"}, false)) painted_.emplace();
    for (const Setting& given : named_entries(entry["textures"])) {
        const std::string name = lower_case(given.name());
        const auto layer = std::ranges::find_if(known.layers, [&](const std::string& one) {
            return lower_case(one) == name || "layer " + lower_case(one) == name;
        });
        if (std::ranges::count(known.images, name, lower_case) > 0) {
            images_.insert_or_assign(name, given);
        } else if (layer != known.layers.end()) {
            if (!painted_) painted_.emplace();
            if (given.is(DocumentNode::Kind::number) && given.number(0) == 0) continue;
            painted_->insert(unreal::plain_name(*layer));
            weights_.insert_or_assign(unreal::plain_name(*layer), given);
        } else if (!lenient) {
            std::set<std::string> names = known.images;
            for (const std::string& one : known.layers) names.insert("layer " + one);
            refuse_name(given, "texture or layer", material.asset->name, names);
        }
    }
}

const Setting* MaterialTextures::entry_for(const unreal::TextureSlot& slot) const {
    const auto in = [](const std::map<std::string, Setting>& given, const std::string& name) {
        return given.contains(name) ? &given.at(name) : nullptr;
    };
    if (slot.use == Use::layer_weight) return in(weights_, unreal::plain_name(slot.name));
    const Setting* own = in(images_, lower_case(slot.name));
    return own != nullptr ? own : in(images_, lower_case(unreal::asset_name(slot.path)));
}

void MaterialTextures::bind(std::span<const unreal::Translation> translations, TextureReader& textures,
                            ShaderPasses& passes) const {
    std::vector<unreal::Translation> unbound;
    std::set<std::string> listed;
    for (std::size_t i = 0; i < passes.size(); ++i) {
        bind_shared(textures.scene(), passes[i]);
        unbound.push_back({.layer_groups = translations[i].layer_groups});
        for (const unreal::TextureSlot& slot : translations[i].textures) {
            const std::string name = binding_name(slot);
            if (!is_used(passes[i].pixel->textures, name)) continue;
            if (const Setting* given = entry_for(slot)) {
                passes[i].bindings.textures[name] = read_texture_binding(
                    *given, {.sampler = sampler_of(slot, textures.scene())}, slot.srgb, textures);
            } else {
                listed.insert(name);
                unbound.back().textures.push_back(slot);
            }
        }
    }
    if (listed.empty() || entry_["unbound"].choice({"error", "zero"}, false)) return;
    std::string toml =
        stand_in_textures(unbound, entry_.key().starts_with("terrain"), textures.assets().folder());
    toml.pop_back();
    entry_.fail(fmt::format(
        "leaves unset {} that the material uses. Fill in this TOML, or set unbound = \"zero\":\n{}",
        counted(std::ssize(listed), "texture"), toml));
}

}  // namespace gt
