#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "load/shader/bind.hpp"

namespace gt {
namespace {

/// By name, by a struct member's name, by semantic or by location; the first of those that any has.
std::vector<const VaryingDeclaration*> varyings_named(const std::vector<VaryingDeclaration>& all,
                                                      const std::string& key) {
    const std::string lower = lower_case(key);
    std::vector<const VaryingDeclaration*> found;
    for (int rule = 0; rule < 3 && found.empty(); ++rule) {
        for (const VaryingDeclaration& varying : all) {
            const std::string semantic = lower_case(varying.semantic);
            const bool by_place = !key.empty() && (semantic == lower || semantic == lower + "0" ||
                                                   std::to_string(varying.location) == key);
            if (rule == 0 ? varying.name == key : rule == 1 ? varying.name.ends_with("." + key) : by_place)
                found.push_back(&varying);
        }
    }
    return found;
}

std::vector<std::string> varying_names(const std::vector<VaryingDeclaration>& all) {
    std::vector<std::string> names;
    for (const VaryingDeclaration& varying : all) {
        names.push_back(varying.name);
        if (!varying.semantic.empty()) names.push_back(varying.semantic);
    }
    return names;
}

InputBinding read_input(const Setting& entry, std::size_t components) {
    InputBinding binding;
    if (!entry.is(DocumentNode::Kind::text)) {
        std::ranges::copy(entry.numbers(1, 4), binding.constant.begin());
        return binding;
    }
    constexpr auto sources = std::to_array<std::string_view>(
        {"position", "normal", "tangent", "bitangent", "uv", "view", "screen"});
    const std::string text = lower_case(entry.text());
    const std::size_t dot = std::min(text.find('.'), text.size());
    const auto* const source = std::ranges::find(sources, text.substr(0, dot));
    if (source == sources.end()) {
        entry.refuse(fmt::format(
            "position, normal, tangent, bitangent, uv, view, screen or a constant. Did you mean {}?",
            nearest_word(text.substr(0, dot), sources)));
    }
    binding.source = static_cast<InputSource>(source - sources.begin() + 1);
    if (dot == text.size()) return binding;

    const std::string swizzle = text.substr(dot + 1);
    if (swizzle.empty() || swizzle.size() > 4 || swizzle.find_first_not_of("xyzwrgba") != std::string::npos) {
        entry.refuse("a source with one to four of x, y, z and w after the dot, as in \"position.xzy\"");
    }
    for (std::size_t i = 0; i < swizzle.size(); ++i) {
        binding.swizzle[i] = static_cast<int>(std::string_view("xyzwrgba").find(swizzle[i]) % 4);
    }
    // What the swizzle leaves out is missing too. No source has a w, so where a 0 is wanted that one gives
    // it.
    if (swizzle.size() < std::min<std::size_t>(components, 3)) {
        const bool has_zero = binding.source == InputSource::uv || binding.source == InputSource::screen;
        if (!has_zero && (components == 4 || swizzle.find_first_of("wa") != std::string::npos)) {
            entry.refuse(fmt::format(
                "a source with at least three letters after the dot, for an input of {} components",
                components));
        }
        std::fill(binding.swizzle.begin() + std::ssize(swizzle), binding.swizzle.begin() + 3,
                  has_zero ? 2 : 3);
        if (!has_zero) binding.constant[3] = 0;
    }
    return binding;
}

std::string read_layer_name(const Setting& entry) {
    std::string name = entry.text();
    std::string lower = lower_case(name);
    for (const char* own : {"lit", "albedo", "normal", "roughness", "fade"}) {
        if (lower == own) return lower;
    }
    const bool plain =
        lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos &&
        name.size() <= 64;
    if (!plain || lower == "position" || lower == "depth" || lower == "object" || lower == "window_depth" ||
        lower == "stencil" || name == "A") {
        entry.refuse(
            "a layer's name of letters, digits and _, other than position, depth, object, window_depth, "
            "stencil and A, which the frame has already");
    }
    return name;
}

}  // namespace

void bind_inputs(const Binder& binder) {
    const ShaderModule& first = binder.shader.vertex ? *binder.shader.vertex : *binder.shader.pixel;
    std::set<std::string> given;
    for (const Setting& entry : named_entries(binder.settings["inputs"])) {
        const auto inputs = varyings_named(first.inputs, entry.name());
        if (inputs.empty())
            binder.refuse_unknown(entry, binder.shader.vertex ? "vertex input" : "input",
                                  varying_names(first.inputs));
        const InputBinding binding = read_input(entry, inputs.empty() ? 1 : inputs[0]->span.count);
        if (binder.shader.vertex && binding.source == InputSource::screen)
            entry.fail("is \"screen\", which only a pixel stage can read");
        for (const VaryingDeclaration* input : inputs) {
            if (!given.insert(input->name).second)
                entry.fail(fmt::format("sets {} a second time", input->name));
            binder.pass.inputs[input->name] = binding;
        }
    }
}

void bind_outputs(const Binder& binder) {
    const std::vector<VaryingDeclaration>& all = binder.shader.pixel->outputs;
    std::map<int, std::string>& layers = binder.pass.outputs;
    const auto taken = [&](const std::string& name) {
        return std::ranges::any_of(layers, [&](const auto& layer) { return layer.second == name; });
    };
    for (const Setting& entry : named_entries(binder.settings["outputs"])) {
        const auto outputs = varyings_named(all, entry.name());
        if (outputs.empty()) binder.refuse_unknown(entry, "output", varying_names(all));
        const std::string name = entry.spelling() == "false" ? "" : read_layer_name(entry);
        if (outputs.empty()) continue;
        if (!name.empty() && taken(name))
            entry.fail(fmt::format("is {}, which another output gives already", name));
        if (!layers.emplace(outputs[0]->location, name).second)
            entry.fail(fmt::format("names {} a second time", outputs[0]->name));
    }
    for (const VaryingDeclaration& output : all) {
        const std::string name =
            output.location == 0 && !taken("lit") ? "lit" : fmt::format("out{}", output.location);
        if (output.used && !taken(name) && &output != second_source(binder.pass))
            layers.emplace(output.location, name);
    }
    std::erase_if(layers, [](const auto& layer) { return layer.second.empty(); });
}

}  // namespace gt
