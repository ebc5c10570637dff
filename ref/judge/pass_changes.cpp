#include "judge/pass_changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/files.hpp"
#include "judge/golden/scene_hash.hpp"

namespace gt {
namespace {

using Settings = std::vector<std::pair<std::string, std::string>>;

template <class Declaration>
bool is_used_by(const ShaderPass& pass, std::vector<Declaration> ShaderModule::*list,
                const std::string& name) {
    return std::ranges::any_of(std::array{pass.vertex, pass.pixel}, [&](const ShaderModulePtr& stage) {
        return stage && std::ranges::any_of((*stage).*list, [&](const Declaration& declared) {
                   return declared.used && (name == declared.name || name.starts_with(declared.name + '['));
               });
    });
}

std::string numbers_from(const std::vector<double>& numbers, std::size_t first, std::size_t most) {
    std::vector<float> shown;
    for (std::size_t i = first; i < std::min(numbers.size(), first + most); ++i)
        shown.push_back(static_cast<float>(numbers[i]));
    return fmt::format("{}{}", fmt::join(shown, ", "), numbers.size() > first + most ? ", ..." : "");
}

void add_uniform_changes(const ShaderPass& old, const ShaderPass& now, std::vector<PassChange>& changes) {
    for (const auto& [name, numbers] : now.bindings.numbers) {
        const auto before = old.bindings.numbers.find(name);
        if (before == old.bindings.numbers.end()) continue;
        const auto [was, is] = std::ranges::mismatch(before->second, numbers, [](double a, double b) {
            return static_cast<float>(a) == static_cast<float>(b) ? std::abs(a - b) < 1
                                                                  : std::isnan(a) && std::isnan(b);
        });
        if ((was == before->second.end() && is == numbers.end()) ||
            !is_used_by(now, &ShaderModule::uniforms, name))
            continue;
        const bool long_list = numbers.size() > 16;
        const std::size_t first = long_list ? static_cast<std::size_t>(is - numbers.begin()) : 0;
        changes.push_back(
            {{ChangeKind::uniform, long_list ? fmt::format("{}, from number {}", name, first) : name,
              numbers_from(before->second, first, long_list ? 4 : 16),
              numbers_from(numbers, first, long_list ? 4 : 16)},
             [key = name](const ShaderPass& from, ShaderPass& to) {
                 to.bindings.numbers[key] = from.bindings.numbers.at(key);
             }});
    }
}

Settings sampler_settings(const SamplerState& state) {
    constexpr std::array filters{"point", "bilinear", "trilinear"};
    constexpr std::array modes{"wrap", "clamp", "mirror", "border"};
    const auto mode = [&](std::size_t axis) {
        return modes.at(static_cast<std::size_t>(state.address.at(axis)));
    };
    return {{"address", fmt::format("{} {} {}", mode(0), mode(1), mode(2))},
            {"filter", filters.at(static_cast<std::size_t>(state.filter))},
            {"magnify", state.magnify_linear.value_or(state.filter != Filter::point) ? "linear" : "point"},
            {"mips", fmt::to_string(state.mips)},
            {"anisotropy", fmt::to_string(state.anisotropy)},
            {"bias", fmt::to_string(state.lod_bias)},
            {"min_lod", fmt::to_string(state.min_lod)},
            {"max_lod", fmt::to_string(state.max_lod)},
            {"border", fmt::to_string(fmt::join(state.border, " "))},
            {"compare", std::string(comparison_names.at(static_cast<std::size_t>(state.comparison)))},
            {"seamless", fmt::to_string(state.seamless)},
            {"fixed_point", fmt::to_string(state.fixed_point)}};
}

Settings texture_settings(const TextureBinding& binding) {
    std::string swizzle;
    for (const int channel : binding.swizzle)
        swizzle += std::string_view("rgba01").at(static_cast<std::size_t>(channel));
    const Texture& first = *binding.slices.front();
    if (first.is_constant())
        return {{"constant", fmt::to_string(fmt::join(first.low, " "))}, {"swizzle", swizzle}};
    constexpr std::array formats{"rgba8", "rgba16", "float", "bc1", "bc2", "bc3", "bc4", "bc5"};
    return {{"srgb", fmt::to_string(first.srgb)},
            {"swizzle", swizzle},
            {"size", fmt::format("{} x {} x {}", first.width(), first.height(), binding.slices.size())},
            {"format", formats.at(static_cast<std::size_t>(first.texels.format))},
            {"levels", fmt::to_string(first.stored_levels)}};
}

/// Each side's settings that the other lacks, as "KEY = VALUE".
PartChange settings_change(ChangeKind kind, const std::string& subject, const Settings& old,
                           const Settings& now) {
    const auto only_in = [](const Settings& one, const Settings& other) {
        std::vector<std::string> words;
        for (const auto& setting : one) {
            if (std::ranges::count(other, setting) == 0)
                words.push_back(setting.first + " = " + setting.second);
        }
        return fmt::to_string(fmt::join(words, ", "));
    };
    return {kind, subject, only_in(old, now), only_in(now, old)};
}

void add_texture_changes(const std::string& name, const TextureBinding& old, const TextureBinding& now,
                         std::vector<PassChange>& changes) {
    const bool lost = std::ranges::count(old.slices, nullptr) > 0;
    const bool same_texels =
        !lost && std::ranges::equal(old.slices, now.slices, [](const auto& a, const auto& b) {
            return a == b || (a->srgb == b->srgb && a->low == b->low && a->texels.bytes == b->texels.bytes &&
                              a->width() == b->width() && a->texels.format == b->texels.format);
        });
    if (!same_texels || old.swizzle != now.swizzle) {
        PartChange said{ChangeKind::texture, name};
        if (!lost && !old.slices.empty() && !now.slices.empty())
            said = settings_change(ChangeKind::texture, name, texture_settings(old), texture_settings(now));
        changes.push_back({said, [name](const ShaderPass& from, ShaderPass& to) {
                               TextureBinding& binding = to.bindings.textures[name];
                               binding.slices = from.bindings.textures.at(name).slices;
                               binding.swizzle = from.bindings.textures.at(name).swizzle;
                           }});
    }
    if (sampler_settings(old.sampler) == sampler_settings(now.sampler)) return;
    changes.push_back({settings_change(ChangeKind::sampler, name, sampler_settings(old.sampler),
                                       sampler_settings(now.sampler)),
                       [name](const ShaderPass& from, ShaderPass& to) {
                           to.bindings.textures[name].sampler = from.bindings.textures.at(name).sampler;
                       }});
}

/// A setting belongs to one member of the state, which is copied whole.
void copy_setting(std::string_view name, const RenderState& from, RenderState& to) {
    if (name == "cull") to.cull = from.cull;
    if (name == "depth_test") to.depth_test = from.depth_test;
    if (name == "depth_write") to.depth_write = from.depth_write;
    if (name.starts_with("depth_bias")) to.depth_bias = from.depth_bias;
    if (name.starts_with("stencil.")) to.stencil_front = from.stencil_front;
    if (name.starts_with("stencil_back")) to.stencil_back = from.stencil_back;
    if (name == "blend_constant") to.blend_constant = from.blend_constant;
    for (std::size_t i = 0; i < most_outputs; ++i) {
        if (name.ends_with(".color")) to.outputs.at(i).colour = from.outputs.at(i).colour;
        if (name.ends_with(".alpha")) to.outputs.at(i).alpha = from.outputs.at(i).alpha;
        if (name.starts_with("write_mask")) to.outputs.at(i).write_mask = from.outputs.at(i).write_mask;
    }
}

/// Without their indents. A name that is only a number, as in decompiled SPIR-V, changes with any edit before
/// it.
std::vector<std::string> source_lines(const ShaderModule& module, bool numbered) {
    std::vector<std::string> lines{""};
    for (const char c : module.sources.empty() ? std::string() : module.sources[0].text) {
        std::string& line = lines.back();
        const bool in_number =
            line.ends_with('_') &&
            (line.size() == 1 || std::isalnum(static_cast<unsigned char>(line[line.size() - 2])) == 0);
        if (c == '\n') {
            lines.emplace_back();
        } else if (c != '\r' && !(line.empty() && (c == ' ' || c == '\t')) &&
                   (numbered || !in_number || c < '0' || c > '9')) {
            line += c;
        }
    }
    return lines;
}

}  // namespace

std::vector<PassChange> binding_changes(const ShaderPass& old, const ShaderPass& now) {
    std::vector<PassChange> changes;
    add_uniform_changes(old, now, changes);
    for (const auto& [name, binding] : now.bindings.textures) {
        const auto before = old.bindings.textures.find(name);
        if (before != old.bindings.textures.end() && is_used_by(now, &ShaderModule::textures, name))
            add_texture_changes(name, before->second, binding, changes);
    }
    for (const auto& [name, state] : now.bindings.samplers) {
        const auto before = old.bindings.samplers.find(name);
        if (before == old.bindings.samplers.end() ||
            sampler_settings(before->second) == sampler_settings(state))
            continue;
        changes.push_back({settings_change(ChangeKind::sampler, name, sampler_settings(before->second),
                                           sampler_settings(state)),
                           [key = name](const ShaderPass& from, ShaderPass& to) {
                               to.bindings.samplers[key] = from.bindings.samplers.at(key);
                           }});
    }
    const Settings was = settings_of(old.state);
    const Settings is = settings_of(now.state);
    for (std::size_t i = 0; i < is.size(); ++i) {
        const std::string& name = is[i].first;
        const std::size_t index = name.find('[');
        if (was[i] == is[i] || (index != std::string::npos && !now.outputs.contains(name[index + 1] - '0')))
            continue;
        changes.push_back(
            {{ChangeKind::state, name, was[i].second, is[i].second},
             [name](const ShaderPass& from, ShaderPass& to) { copy_setting(name, from.state, to.state); }});
    }
    return changes;
}

std::optional<PassChange> program_change(const ShaderPass& old, const ShaderPass& now) {
    if (code_hashes({{old}}) == code_hashes({{now}})) return std::nullopt;
    const std::vector<std::string> was = source_lines(*old.pixel, false);
    const std::vector<std::string> is = source_lines(*now.pixel, false);
    const auto first = static_cast<std::size_t>(std::ranges::mismatch(was, is).in1 - was.begin());
    std::size_t same_end = 0;
    while (first + same_end < std::min(was.size(), is.size()) &&
           was[was.size() - 1 - same_end] == is[is.size() - 1 - same_end])
        ++same_end;
    const auto changed_lines = [&](const ShaderModule& module) {
        const std::vector<std::string> lines = source_lines(module, true);
        const std::size_t count = lines.size() - same_end - first;
        const auto shown = std::span(lines).subspan(first, std::min<std::size_t>(count, 2));
        return fmt::format("{:.240}{}", fmt::to_string(fmt::join(shown, " ")), count > 2 ? " ..." : "");
    };
    PartChange said{
        ChangeKind::program,
        now.pixel->sources.empty() ? "" : to_utf8(path_from_utf8(now.pixel->sources[0].name).filename())};
    if (was != is)
        said = {said.kind, fmt::format("{}:{}", said.subject, first + 1), changed_lines(*old.pixel),
                changed_lines(*now.pixel)};
    return PassChange{said, [](const ShaderPass& from, ShaderPass& to) {
                          ShaderPass moved = from;
                          moved.state = to.state;
                          for (auto& [name, numbers] : moved.bindings.numbers) {
                              const auto own = to.bindings.numbers.find(name);
                              if (own != to.bindings.numbers.end() && own->second.size() == numbers.size())
                                  numbers = own->second;
                          }
                          const auto keep = [](const auto& own, auto& into) {
                              for (auto& [name, value] : into) {
                                  if (own.contains(name)) value = own.at(name);
                              }
                          };
                          keep(to.inputs, moved.inputs);
                          keep(to.bindings.textures, moved.bindings.textures);
                          keep(to.bindings.samplers, moved.bindings.samplers);
                          to = std::move(moved);
                      }};
}

}  // namespace gt
