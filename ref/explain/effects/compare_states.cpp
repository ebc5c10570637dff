#include "explain/effects/compare_states.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "load/shader/bind.hpp"
#include "load/shader/effect_pass_state.hpp"

namespace gt {
namespace {

/// Empty unless the value is a uniform's name.
std::string named_uniform_value(const CompiledShader& shader, const std::string& value) {
    for (const auto* uniform : declarations(shader, &ShaderModule::uniforms)) {
        if (uniform->name == value) return fmt::format("{} = {}", value, fmt::join(uniform->initial, ", "));
    }
    return "";
}

std::string plain_value(const StatesOf& states, const std::string& key, const std::string& value) {
    if (key == "texture") return value;
    if (std::string named = named_uniform_value(states.shader, value); !named.empty()) return named;
    const EffectStates reader{states.block};
    try {
        if (key.starts_with("colorwriteenable")) return fmt::to_string(effect_mask_bits(reader, key));
        return fmt::to_string(fmt::join(reader.numbers(key), ","));
    } catch (const InputError&) {
        return lower_case(value);  // A word.
    }
}

/// A block keeps its names in lower case.
std::string as_spelt(const std::string& key, const CompiledShader& shader) {
    const ShaderModulePtr& stage = shader.pixel ? shader.pixel : shader.vertex;
    for (std::size_t i = 0; stage && i < stage->sources.size(); ++i) {
        const std::string& text = stage->sources[i].text;
        const std::string lower = lower_case(text);
        for (std::size_t at = lower.find(key); at != std::string::npos; at = lower.find(key, at + 1)) {
            const std::size_t next = lower.find_first_not_of(" \t", at + key.size());
            if (next != std::string::npos && lower[next] == '=') return text.substr(at, key.size());
        }
    }
    return key;
}

}  // namespace

std::map<std::string, std::string> plain_states(const StatesOf& states) {
    std::map<std::string, std::string> plain;
    for (const auto& [key, value] : states.block.values) plain[key] = plain_value(states, key, value);
    return plain;
}

void compare_states(const StatesOf& before, const StatesOf& after, ChangeKind kind, const std::string& prefix,
                    std::vector<PartChange>& changes) {
    std::map<std::string, std::string> was = plain_states(before);
    std::map<std::string, std::string> is = plain_states(after);
    for (const auto& [key, value] : was) is.try_emplace(key);
    for (const auto& [key, value] : is) {
        if (was[key] == value) continue;
        const auto shown = [&, &name = key](const StatesOf& states) -> std::string {
            const auto found = states.block.values.find(name);
            if (found == states.block.values.end()) return "";
            const std::string named = named_uniform_value(states.shader, found->second);
            return named.empty() ? found->second : named;
        };
        changes.push_back({kind == ChangeKind::sampler && key == "texture" ? ChangeKind::texture : kind,
                           prefix + as_spelt(key, value.empty() ? before.shader : after.shader),
                           shown(before), shown(after)});
    }
}

}  // namespace gt
