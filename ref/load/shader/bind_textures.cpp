#include <fmt/core.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/text.hpp"
#include "image/read.hpp"
#include "image/stored_colours.hpp"
#include "image/texels/texel_layout.hpp"
#include "load/generate/bake.hpp"
#include "load/shader/bind.hpp"
#include "scene/api_rules.hpp"

namespace gt {
namespace {

bool is_list_of_textures(const Setting& entry) {
    return entry.is(DocumentNode::Kind::list) &&
           !std::ranges::all_of(entry.entries(),
                                [](const Setting& inner) { return inner.is(DocumentNode::Kind::number); });
}

/// One texel a vertex: the height from the lowest to the highest, or the world normal, as 0 to 1.
TexturePtr texture_of_ground(const Scene& scene, bool normal) {
    const Heightfield& ground = scene.terrain.ground;
    const auto range = std::ranges::minmax(ground.heights);
    const auto texel = [&](int i, int j) {
        const double height =
            range.max > range.min ? (ground.height(i, j) - range.min) / (range.max - range.min) : 0;
        const Vec3d n = normal ? (to_world(scene.space, ground.vertex_normal(i, j)) + Vec3d{1, 1, 1}) * 0.5
                               : Vec3d{height, height, height};
        return Texel{n.x, n.y, n.z, 1};
    };
    return make_texture(normal ? "the terrain's normals" : "the terrain's heights",
                        make_texels(TexelFormat::rgba16, ground.columns, ground.rows, texel), false);
}

Texels first_levels(Texels texels, std::size_t count) {
    if (count < texels.levels.size()) texels.bytes.resize(texels.levels[count].offset);
    texels.levels.resize(count);
    return texels;
}

/// Any but a whole file. `form` is `entry` without the keys that only a shader's texture has.
TexturePtr make_slice(const Setting& entry, const Setting& form, std::optional<bool> wanted_srgb,
                      TextureReader& textures) {
    TexturePtr texture;
    if (entry["terrain"]) {
        form.allow({"terrain"});
        const int kind = entry["terrain"].choice({"height", "normal", "map_normal"}, 0);
        texture = textures.assets().textures.get(fmt::format("terrain {}", kind), [&] {
            const Scene& scene = textures.scene();
            return kind == 2 ? bake_map_normal(scene.terrain.ground) : texture_of_ground(scene, kind == 1);
        });
    } else if (entry["generate"]) {
        const std::string generator = lower_case(entry["generate"].text());
        constexpr std::array parts{Slot::colour, Slot::normal, Slot::orm};
        const Slot part = parts[entry["part"].choice({"albedo", "normal", "orm"}, 0)];
        texture = textures.texture(form, generator == "paint"     ? Slot::mask0
                                         : generator == "shadows" ? Slot::info
                                                                  : part);
    } else {
        texture = textures.texture(form, Slot::data);
    }
    const bool srgb = wanted_srgb.value_or(entry["file"] && texture->srgb);
    if (texture->srgb == srgb || texture->is_constant() || texture->texels.format == TexelFormat::rgba32f)
        return texture;
    return textures.assets().textures.get(fmt::format("srgb {} {}", srgb, form.spelling()), [&] {
        // Generated levels are made again, in the other light.
        const auto stored = static_cast<std::size_t>(std::max(texture->stored_levels, 1));
        return TexturePtr(make_texture(texture->name, first_levels(texture->texels, stored), srgb));
    });
}

/// `outer` is the table or list that holds `entry`, or `entry` itself.
std::vector<TexturePtr> read_slices(const Setting& entry, const Setting& outer, TextureShape declared,
                                    bool effect_srgb, TextureReader& textures) {
    TextureReading reading{.keeps_own_levels =
                               !entry["complete_mips"].flag(outer["complete_mips"].flag(false))};
    if (entry["srgb"] || outer["srgb"] || effect_srgb)
        reading.srgb = entry["srgb"].flag(outer["srgb"].flag(effect_srgb));
    const Setting form = entry.without(sampler_keys)
                             .without(std::to_array<std::string_view>({"srgb", "part", "complete_mips"}));
    const bool whole_file = entry.is(DocumentNode::Kind::text) ||
                            (entry["file"] && !entry["channel"] && !entry["generate"] && !entry["terrain"]);
    if (!whole_file) return {make_slice(entry, form, reading.srgb, textures)};

    const auto [shape, slices] = textures.slices(form, reading);
    const bool fits = shape == FileShape::volume
                          ? declared == TextureShape::volume && !is_list_of_textures(outer) &&
                                !is_list_of_textures(outer["file"])
                          : declared != TextureShape::flat && declared != TextureShape::volume;
    if (shape != FileShape::flat && !fits) {
        entry.fail(fmt::format("is a {}; give it alone, to a sampler that the shader declares as one",
                               shape_name(shape)));
    }
    return slices;
}

/// Constants take the others' size, and narrower formats the widest.
void make_alike(const Setting& entry, std::vector<TexturePtr>& slices) {
    const auto first = std::ranges::find(slices, false, &Texture::is_constant);
    if (first == slices.end()) return;
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the slices are replaced below.
    const TexturePtr model = *first;
    TexelFormat format = model->texels.format;
    for (const TexturePtr& slice : slices) {
        if (slice->is_constant()) continue;
        const TexelFormat own = slice->texels.format;
        if (slice->width() != model->width() || slice->height() != model->height()) {
            entry.fail(fmt::format("holds {}, of {} x {}, and {}, of {} x {}; all must have one size",
                                   model->name, model->width(), model->height(), slice->name, slice->width(),
                                   slice->height()));
        }
        if (slice->srgb != model->srgb ||
            (own != format && (is_block_format(own) || is_block_format(format)))) {
            entry.fail(
                fmt::format("holds {} and {}, which differ in block format or in srgb; all must be alike",
                            model->name, slice->name));
        }
        if (slice->texels.levels.size() != model->texels.levels.size() &&
            model->chain != MipChain::stored_in_depth) {
            entry.fail(fmt::format(
                "holds {}, with {}, and {}, with {}; save them alike, or set complete_mips = true",
                model->name, counted(std::ssize(model->texels.levels), "mip level"), slice->name,
                slice->texels.levels.size()));
        }
        format = std::max(format, own);
    }
    for (TexturePtr& slice : slices) {
        if (!slice->is_constant() && slice->texels.format == format) continue;
        if (slice->is_constant() && model->srgb)
            entry.fail("mixes a constant, which is linear, with sRGB files");
        const auto own = [&](int x, int y) {
            return slice->is_constant() ? slice->low : texel_at(slice->texels, 0, x, y);
        };
        slice =
            make_texture(slice->name, make_texels(format, model->width(), model->height(), own), model->srgb);
        if (const std::size_t levels = model->texels.levels.size(); levels < slice->texels.levels.size())
            slice =
                make_texture(slice->name, first_levels(slice->texels, levels), model->srgb, MipChain::stored);
    }
}

void check_slices(const Setting& entry, const TextureBinding& binding) {
    const std::size_t count = binding.slices.size();
    const bool cube = binding.shape == TextureShape::cube || binding.shape == TextureShape::cube_array;
    if (binding.shape == TextureShape::flat && count != 1)
        entry.fail(fmt::format("is a list of {}, but the shader declares one 2D texture", count));
    if (cube && (count % 6 != 0 || (binding.shape == TextureShape::cube && count != 6) ||
                 binding.slices[0]->width() != binding.slices[0]->height())) {
        entry.refuse(
            "a cube map's DDS or KTX2, or a list of six square faces for each cube: +x, -x, +y, -y, +z, -z");
    }
}

std::array<int, 4> read_swizzle(const Setting& letters) {
    const std::string text = letters ? lower_case(letters.text()) : "rgba";
    if (text.size() != 4 || text.find_first_not_of("rgba01") != std::string::npos)
        letters.refuse("four of the letters r, g, b and a, or 0 or 1");
    std::array<int, 4> channels{};
    for (std::size_t c = 0; c < 4; ++c)
        channels[c] = static_cast<int>(std::string_view("rgba01").find(text[c]));
    return channels;
}

/// As Direct3D 9 does ("texld - ps_2_0 and up"). Such a texture's alpha is 1, so the swizzle takes that.
void read_missing_colours_as_one(TextureBinding& binding) {
    const Texture& texture = *binding.slices[0];
    const std::filesystem::path file = path_from_utf8(texture.name);
    if (texture.is_constant() || texture.high[2] != 0 || !is_image_file(file) || !is_regular_file(file))
        return;
    const int colours = stored_colours(file);
    for (int& channel : binding.swizzle) channel = channel < 3 && channel >= colours ? 3 : channel;
}

TextureBinding read_binding(const Binder& binder, const Setting& entry, const TextureDeclaration& declared) {
    const Scene& scene = binder.textures.scene();
    TextureBinding binding{.shape = declared.shape};
    if (declared.used) binding.sampler = default_sampler(scene, binder.shader, declared.name);
    if (declared.type != ScalarType::real)
        binding.sampler.filter = Filter::point;  // No API filters integers.
    if (entry["pass"] || entry["ground"]) {
        entry.without(sampler_keys).allow({entry["pass"] ? "pass" : "ground"});
        if (declared.shape != TextureShape::flat)
            entry.fail("is the size of the frame, so the shader must declare a 2D texture");
        binding.swizzle = read_swizzle(entry["swizzle"]);
        if (entry["pass"]) binding.pass = entry["pass"].text();
        if (entry["ground"])
            binding.ground = entry["ground"].choice({"albedo", "normal", "state"}, GroundBuffer::albedo);
        binding.sampler = read_sampler_state(entry, binding.sampler);
        return binding;
    }
    bool srgb = false;
    if (const auto state = binder.shader.sampler_states.find(declared.name);
        state != binder.shader.sampler_states.end()) {
        const auto value = state->second.values.find("srgbtexture");
        srgb = value != state->second.values.end() &&
               (lower_case(value->second) == "true" || value->second == "1");
    }
    binding = read_texture_binding(entry, binding, srgb, binder.textures);
    if (rules_of(binder.shader.pixel->api).missing_colours_are_one) read_missing_colours_as_one(binding);
    return binding;
}

/// Whether the entry is for this texture. If so, binds it.
bool bind_texture(const Binder& binder, const Setting& entry, const TextureDeclaration& declared) {
    auto& bound = binder.pass.bindings.textures;
    const auto element = [&](std::size_t i) { return fmt::format("{}[{}]", declared.name, i); };
    const auto count = static_cast<std::size_t>(declared.elements);
    for (std::size_t i = 0; i < count && entry.name().starts_with(declared.name); ++i) {
        if (entry.name() != element(i)) continue;
        bound[element(i)] = read_binding(binder, entry, declared);
        return true;
    }
    if (entry.name() != declared.name) {
        // By the effect's texture, for each sampler that reads it and that has no entry of its own.
        if (entry.name() != texture_key(binder.shader, declared)) return false;
        if (!declared.used || binder.settings["textures"][declared.name]) return true;
    }
    if (count == 0) {
        bound[declared.name] = read_binding(binder, entry, declared);
        return true;
    }
    const std::vector<Setting> entries = entry.entries();
    if (entries.size() != count)
        entry.refuse(fmt::format("a list of {} textures, as the shader declares it", count));
    for (std::size_t i = 0; i < count; ++i) bound[element(i)] = read_binding(binder, entries[i], declared);
    return true;
}

void bind_samplers(const Binder& binder) {
    const Setting table = binder.settings["samplers"];
    std::vector<std::string> names;
    for (const auto* sampler : declarations(binder.shader, &ShaderModule::samplers)) {
        names.push_back(sampler->name);
        const Setting entry = table[sampler->name];
        entry.allow(sampler_keys);
        if (!entry && !(sampler->used && binder.shader.sampler_states.contains(sampler->name))) continue;
        const SamplerState state =
            read_sampler_state(entry, default_sampler(binder.textures.scene(), binder.shader, sampler->name));
        if (sampler->elements == 0) binder.pass.bindings.samplers[sampler->name] = state;
        for (int i = 0; i < sampler->elements; ++i)
            binder.pass.bindings.samplers[fmt::format("{}[{}]", sampler->name, i)] = state;
    }
    for (const Setting& entry : named_entries(table)) {
        if (std::ranges::count(names, entry.name()) == 0)
            binder.refuse_unknown(entry, "separate sampler", names);
    }
}

}  // namespace

TextureBinding read_texture_binding(const Setting& entry, TextureBinding binding, bool srgb,
                                    TextureReader& textures) {
    binding.swizzle = read_swizzle(entry["swizzle"]);
    const Setting list = is_list_of_textures(entry["file"]) ? entry["file"] : entry;
    if (is_list_of_textures(entry["file"]))
        entry.without(sampler_keys).allow({"file", "srgb", "complete_mips"});
    const std::vector<Setting> slices = is_list_of_textures(list) ? list.entries() : std::vector{entry};
    std::vector<std::vector<TexturePtr>> parts(slices.size());
    for_each_index(static_cast<int>(slices.size()),
                   [&](int i) { parts[i] = read_slices(slices[i], entry, binding.shape, srgb, textures); });
    binding.slices.clear();
    for (const std::vector<TexturePtr>& part : parts)
        binding.slices.insert(binding.slices.end(), part.begin(), part.end());
    // The slices share one sampler, which any of them may describe.
    for (const std::string_view key : sampler_keys) {
        const auto first =
            std::ranges::find_if(slices, [&](const Setting& slice) { return static_cast<bool>(slice[key]); });
        for (const Setting& slice : slices) {
            if (slice[key] && slice[key].spelling() != (*first)[key].spelling())
                slice[key].refuse("the same for all slices of one texture");
        }
    }
    binding.sampler = read_sampler_state(entry, binding.sampler);
    for (const Setting& slice : slices) binding.sampler = read_sampler_state(slice, binding.sampler);
    const bool cube = binding.shape == TextureShape::cube || binding.shape == TextureShape::cube_array;
    if (cube && slices.size() == 1 && binding.slices[0]->is_constant())
        binding.slices.resize(6, TexturePtr(binding.slices[0]));
    make_alike(entry, binding.slices);
    check_slices(entry, binding);
    return binding;
}

std::string texture_key(const CompiledShader& shader, const TextureDeclaration& texture) {
    const auto state = shader.sampler_states.find(texture.name);
    if (state == shader.sampler_states.end()) return texture.name;
    const auto named = state->second.values.find("texture");
    return named == state->second.values.end() ? texture.name : named->second;
}

void bind_textures(const Binder& binder) {
    const auto all = declarations(binder.shader, &ShaderModule::textures);
    std::vector<std::string> names(binder.shader.effect_textures.begin(),
                                   binder.shader.effect_textures.end());
    for (const auto* texture : all) names.push_back(texture->name);
    for (const Setting& entry : named_entries(binder.settings["textures"])) {
        bool known = binder.shader.effect_textures.contains(entry.name());
        for (const auto* texture : all) known = bind_texture(binder, entry, *texture) || known;
        if (!known) binder.refuse_unknown(entry, "texture", names);
    }
    bind_samplers(binder);
}

}  // namespace gt
