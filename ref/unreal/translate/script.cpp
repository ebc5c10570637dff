#include "unreal/translate/script.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace gt::unreal {

Script::Script(Project& its_project, const Material& its_material, const Setup& its_setup)
    : project(its_project),
      material(its_material),
      setup(its_setup),
      supplied(supplied_functions(setup.prelude)) {
    for (Parameter& parameter : settable_parameters(project, material))
        defaults_.emplace(lower_case(parameter.name), std::move(parameter));
}

Term Script::assign(Term value, NodeLine line) {
    line.variable = names.take(line.variable);
    body.add(fmt::format("    {} {} = {};{}", type_of(value.width), line.variable, value.code,
                         line.title.empty() ? "" : comment(line.title)),
             line);
    value.code = line.variable;
    return value;
}

Term Script::once(const std::string& name, const Term& value, const std::string& stage) {
    const auto [entry, is_new] = known_.try_emplace(name);
    if (is_new) entry->second = assign(value, {.stage = stage, .variable = name});
    return entry->second;
}

Term Script::uniform(const std::string& name, const Vector& value, int width) {
    const auto [entry, is_new] = known_.try_emplace(fmt::format("uniform {} {}", width, lower_case(name)));
    if (!is_new) return entry->second;
    const std::string variable = names.take("parameter_" + identifier(name));
    declarations.add(fmt::format("{} {};{}", type_of(width), variable, comment(name)));
    out.uniforms.push_back({bindings_.take(name, " "), variable, {value.begin(), value.begin() + width}});
    return entry->second = {variable, width};
}

int Script::texture(const std::string& key, TextureSlot slot) {
    const auto [entry, is_new] = slots_.try_emplace(lower_case(key), static_cast<int>(out.textures.size()));
    if (!is_new) return entry->second;
    slot.variable = names.take("texture_" + identifier(slot.name));
    declarations.add(fmt::format("Texture2D {};{}", slot.variable, comment(slot.name)));
    out.textures.push_back(std::move(slot));
    return entry->second;
}

int Script::remark(Remark remark) {
    const auto [entry, is_new] =
        remarks_.try_emplace({remark.kind, remark.name, remark.text}, static_cast<int>(out.remarks.size()));
    if (is_new) {
        out.remarks.push_back(std::move(remark));
    } else {
        Range& range = out.remarks[entry->second].range;
        range = {std::min(range.low, remark.range.low), std::max(range.high, remark.range.high)};
    }
    return entry->second;
}

void Script::reaches(const Term& value, const std::string& pin) {
    for (const int index : value.remarks) out.remarks[index].pins.insert(pin);
    for (const int index : value.textures) out.textures[index].pins.insert(pin);
}

bool Script::is_painted(std::string_view layer) const {
    return !setup.painted || setup.painted->contains(plain_name(layer));
}

std::optional<Range> Script::disagreement(ParameterKind kind, std::string_view name) const {
    if (material.override_of(kind, name) != nullptr) return std::nullopt;
    std::set<Vector> values;
    for (auto [entry, end] = defaults_.equal_range(lower_case(name)); entry != end; ++entry) {
        if (entry->second.kind == kind) values.insert(numbers_of(entry->second.value));
    }
    if (values.size() < 2) return std::nullopt;
    Range range{values.begin()->front(), values.begin()->front()};
    for (const Vector& value : values) {
        const auto [low, high] = std::ranges::minmax(value);
        range = {std::min(range.low, low), std::max(range.high, high)};
    }
    return range;
}

}  // namespace gt::unreal
