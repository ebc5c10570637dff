#include <fmt/core.h>

#include <algorithm>

#include "unreal/node_classes.hpp"
#include "unreal/translate/site.hpp"

namespace gt::unreal {
namespace {

bool has_word(const std::string& text, std::string_view word) { return text.find(word) != std::string::npos; }

TextureSlot slot_of(Project& project, const Material& material, const Asset& owner, const Node& node) {
    const Value value = material.value_of(node);
    const auto* reference = std::get_if<Reference>(&value);
    TextureSlot slot{.path = reference != nullptr ? reference->path : ""};
    // An instance in a plugin may name a texture that its parent's folder cannot reach.
    for (const Asset* from : {&owner, material.asset}) {
        if (slot.asset == nullptr) slot.asset = project.find(slot.path, *from).asset;
    }
    slot.name = parameter_kind(node) ? node.properties.text("ParameterName") : asset_name(slot.path);
    if (slot.name.empty()) slot.name = "None";
    const std::string& type = node.properties.text("SamplerType");
    const bool is_linear =
        has_word(type, "Linear") || !(has_word(type, "Color") || has_word(type, "Grayscale"));
    slot.use = has_word(type, "Normal")                ? TextureSlot::Use::normal
               : has_word(type, "Color") && !is_linear ? TextureSlot::Use::colour
                                                       : TextureSlot::Use::masks;
    const bool has_settings = slot.asset != nullptr && slot.asset->kind == AssetKind::texture;
    slot.srgb = has_settings ? slot.asset->settings.flag("SRGB") : !is_linear;
    return slot;
}

Term texture_object_of(Site& site) {
    Script& script = site.script;
    const TextureSlot slot = slot_of(script.project, script.material, site.owner(), site.node);
    const auto adjusts = [](const auto& setting) { return setting.first.starts_with("Adjust"); };
    if (slot.asset != nullptr && std::ranges::any_of(slot.asset->settings.values, adjusts))
        script.remark(
            {.kind = Remark::Kind::left_out, .name = "the colour adjustments of " + slot.asset->name});
    const int index = script.texture("texture " + slot.name, slot);
    site.textures.insert(index);
    return {.code = script.out.textures[index].variable,
            .texture = index,
            .sampler_type = site.own.text("SamplerType")};
}

/// The sampler, and any level, bias or gradients.
std::string read_call(Site& site, const Term& texture, const std::string& at) {
    const std::string& source = site.own.text("SamplerSource");
    const Asset* asset = site.script.out.textures[texture.texture].asset;
    const auto is_own = [&](std::string_view address) {
        return asset != nullptr && asset->settings.text("AddressX") == address &&
               asset->settings.text("AddressY") == address;
    };
    const bool wraps = source.starts_with("SSM_Wrap") && asset != nullptr && !is_own("TA_Wrap");
    const bool clamps = source.starts_with("SSM_Clamp") && !is_own("TA_Clamp");
    const std::string start = fmt::format("{}, {}",
                                          wraps    ? "shared_wrap"
                                          : clamps ? "shared_clamp"
                                                   : "own_sampler",
                                          at);
    const std::string& mode = site.own.text("MipValueMode");
    if (mode == "TMVM_Derivative") {
        const auto step = [&](std::string_view pin) {
            return cast(site.input(pin).value_or(literal(0.0)), 2).code;
        };
        return fmt::format("SampleGrad({}, {}, {})", start, step("CoordinatesDX"), step("CoordinatesDY"));
    }
    if (mode != "TMVM_MipLevel" && mode != "TMVM_MipBias") return fmt::format("Sample({})", start);
    const Term value = site.input("MipValue").value_or(literal(site.own.number("ConstMipValue")));
    return fmt::format("Sample{}({}, {})", mode.substr(8), start, cast(value, 1).code);
}

Term sampled(Site& site) {
    const std::optional<Term> wired = site.input("TextureObject");
    if (wired && !wired->is_texture())
        return site.unknown(literal({0.5, 0.5, 0.5, 1}, 4), {}, "its texture is unknown");
    const Term texture = wired ? *wired : texture_object_of(site);
    const Asset* asset = site.script.out.textures[texture.texture].asset;
    const std::string shape = site.node.type + (asset != nullptr ? asset->class_name : "");
    if (has_word(shape, "Cube") || has_word(shape, "Volume") || has_word(shape, "Array") ||
        has_word(shape, "SubUV"))
        return site.unknown(literal({0.5, 0.5, 0.5, 1}, 4), {}, "only 2D textures are read");

    const std::optional<Term> given = site.input("Coordinates");
    const Term at = given ? cast(*given, 2) : texture_coordinates(site, site.own.number("ConstCoordinate"));
    Term read{fmt::format("{}.{}", texture.code, read_call(site, texture, at.code)), 4};
    const bool flipped = asset != nullptr && asset->settings.flag("bFlipGreenChannel");
    const std::string& type = texture.sampler_type;
    const bool is_grey = has_word(type, "Grayscale") || has_word(type, "Alpha");
    if (!flipped && !is_grey && !has_word(type, "Normal")) return read;
    std::string texel = site.helper("texel", read).code;
    if (is_grey) return {texel + ".rrrr", 4};
    if (flipped) texel = fmt::format("float4({0}.r, 1.0 - {0}.g, {0}.ba)", texel);
    return {
        has_word(type, "Normal") ? fmt::format("float4(NORMAL_OF(2.0 * {}.rg - 1.0), 1.0)", texel) : texel,
        4};
}

std::optional<Term> texture_size(Site& site) {
    const std::optional<Term> texture = site.input("TextureObject");
    const Asset* asset =
        texture && texture->is_texture() ? site.script.out.textures[texture->texture].asset : nullptr;
    if (asset == nullptr || asset->settings.number("Source.SizeX") < 1) return std::nullopt;
    const Term size =
        literal({asset->settings.number("Source.SizeX"), asset->settings.number("Source.SizeY")}, 2);
    return site.own.text("Property") == "TMTM_TexelSize" ? expression("1.0 / " + size.code, 2) : size;
}

}  // namespace

std::vector<TextureSlot> all_textures(Project& project, const Material& material) {
    std::vector<TextureSlot> slots;
    const auto add_layer = [&](const std::string& name) {
        if (!name.empty()) slots.push_back({.name = name, .use = TextureSlot::Use::layer_weight});
    };
    for (const auto& [owner, node] : all_nodes(project, material)) {
        const Properties& own = node->properties;
        if (node->type.starts_with("LandscapeLayer")) {
            for (int i = 0; i < own.count("Layers"); ++i)
                add_layer(own.text(element("Layers", i, "LayerName")));
            add_layer(own.text("ParameterName"));
        } else if (node->type.starts_with("TextureObject") ||
                   (node->type.starts_with("TextureSample") && node->wired("TextureObject") == nullptr)) {
            slots.push_back(slot_of(project, material, *owner, *node));
        }
    }
    return slots;
}

Term texture_coordinates(Site& site, double index) {
    Term first{"uv", 2};
    if (site.script.setup.landscape)
        site.assume("a landscape's TexCoord[0]", "its position in heightmap cells");
    if (index == 0) return first;
    return site.unknown(first, {},
                        fmt::format("it uses TexCoord[{}], and scenes have only the first", index));
}

std::optional<Term> texture_value(Site& site) {
    const std::string& type = site.node.type;
    if (type.starts_with("TextureObject")) return texture_object_of(site);
    if (type.starts_with("TextureSample")) return sampled(site);
    if (type == "TextureProperty") return texture_size(site);
    if (type != "TextureCoordinate") return std::nullopt;
    return expression(
        fmt::format("{} * {}", texture_coordinates(site, site.own.number("CoordinateIndex")).code,
                    literal({site.own.number("UTiling"), site.own.number("VTiling")}, 2).code),
        2);
}

}  // namespace gt::unreal
