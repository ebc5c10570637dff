#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "core/files.hpp"
#include "core/text.hpp"
#include "load/shader/bind.hpp"
#include "scene/api_rules.hpp"
#include "shader/compile/block_bytes.hpp"

namespace gt {
namespace {

using SettingKind = DocumentNode::Kind;

double read_scalar(const Setting& entry, ScalarType type) {
    if (entry.is(SettingKind::boolean)) return entry.flag(false) ? 1 : 0;
    if (type == ScalarType::real && entry.is(SettingKind::number)) {
        // As an engine's buffer may hold them.
        const std::string word = entry.spelling();
        if (word.ends_with("nan")) return std::numeric_limits<double>::quiet_NaN();
        if (word.ends_with("inf")) return (word[0] == '-' ? -1 : 1) * std::numeric_limits<double>::infinity();
    }
    if (type == ScalarType::real)
        return entry.number(0, -std::numeric_limits<float>::max(), std::numeric_limits<float>::max());
    const double value =
        type == ScalarType::natural ? entry.number(0, 0, 0x1p32 - 1) : entry.number(0, -0x1p31, 0x1p31 - 1);
    if (value != std::floor(value)) entry.refuse("a whole number, as the shader declares it");
    return type == ScalarType::flag && value != 0 ? 1 : value;
}

void flatten(const Setting& entry, ScalarType type, std::vector<double>& numbers) {
    if (!entry.is(SettingKind::list)) {
        numbers.push_back(read_scalar(entry, type));
        return;
    }
    for (const Setting& inner : entry.entries()) flatten(inner, type, numbers);
}

/// Whether each innermost list is one row, unless there is only the outer list.
bool has_whole_rows(const Setting& list, std::size_t columns) {
    return std::ranges::all_of(list.children(), [&](const Setting& inner) {
        if (!inner.is(SettingKind::list)) return true;
        const std::vector<Setting> entries = inner.entries();
        if (entries.empty() || entries[0].is(SettingKind::list)) return has_whole_rows(inner, columns);
        return columns == 1 || entries.size() == columns;
    });
}

std::string wanted_shape(const UniformDeclaration& uniform) {
    std::string one =
        uniform.columns == 1 ? "one number" : fmt::format("a list of {} numbers", uniform.columns);
    if (uniform.rows > 1)
        one = fmt::format("a list of {} rows of {}", uniform.rows, counted(uniform.columns, "number"));
    if (uniform.span.count == 0) return "a list, each entry " + one;
    return uniform.elements > 1 ? fmt::format("a list of {}, each {}", uniform.elements, one) : one;
}

/// In the shader's own order of indexing. A lone 0 stands for all zeros.
std::vector<double> read_numbers(const Setting& entry, const UniformDeclaration& uniform, Api api) {
    std::vector<double> written;
    flatten(entry, uniform.type, written);
    const auto rows = static_cast<std::size_t>(uniform.rows);
    const auto columns = static_cast<std::size_t>(uniform.columns);
    const std::size_t each = rows * columns;
    if (entry.is(SettingKind::number) && written[0] == 0)
        return std::vector(std::max(uniform.span.count, each), 0.0);
    const bool fits =
        uniform.span.count == 0 ? written.size() % each == 0 : written.size() == uniform.span.count;
    if (!fits || !has_whole_rows(entry, columns))
        entry.refuse(wanted_shape(uniform) + ", as the shader declares it");
    if (rules_of(api).matrices_by_rows) return written;
    std::vector<double> numbers(written.size());
    for (std::size_t i = 0; i < written.size(); ++i) {
        numbers[i - i % each + i % columns * rows + i % each / columns] = written[i];
    }
    return numbers;
}

SceneValue read_scene_value(const Setting& entry, const UniformDeclaration& uniform) {
    constexpr auto words = std::to_array<std::string_view>({"$camera_position",
                                                            "$sun_direction",
                                                            "$size",
                                                            "$extent",
                                                            "$model",
                                                            "$view",
                                                            "$projection",
                                                            "$view_projection",
                                                            "$inverse_view",
                                                            "$inverse_projection",
                                                            "$inverse_view_projection",
                                                            "$screen_to_view",
                                                            "$model_transposed",
                                                            "$view_transposed",
                                                            "$projection_transposed",
                                                            "$view_projection_transposed",
                                                            "$inverse_view_transposed",
                                                            "$inverse_projection_transposed",
                                                            "$inverse_view_projection_transposed",
                                                            "$screen_to_view_transposed"});
    const std::size_t index = entry.choice(words, 0);
    if ((index >= 4) != (uniform.rows > 1) || uniform.elements != 1 || uniform.type == ScalarType::flag) {
        entry.fail(fmt::format("is {}, a {}, but the shader wants {}", words[index],
                               index >= 4 ? "matrix" : "vector", wanted_shape(uniform)));
    }
    return {static_cast<SceneValue::Kind>(index < 12 ? index : index - 8), index >= 12};
}

class UniformBinder {
public:
    explicit UniformBinder(const Binder& binder) : binder_(binder) {
        for (const auto* uniform : declarations(binder.shader, &ShaderModule::uniforms))
            declared_.emplace(uniform->name, uniform);
    }

    /// A struct may be a table, and an array of structs a list of tables.
    void bind(const Setting& entry, const std::string& name) {
        const std::vector<Setting> inner = entry.children();
        if (entry.is(SettingKind::table)) {
            for (const Setting& member : inner) bind(member, name + "." + member.name());
        } else if (!inner.empty() && inner[0].is(SettingKind::table)) {
            for (std::size_t i = 0; i < inner.size(); ++i) bind(inner[i], fmt::format("{}[{}]", name, i));
        } else if (const UniformDeclaration* uniform = find(name)) {
            set(entry, *uniform);
        } else if (!set_element(entry, name)) {
            refuse(entry, name);
        }
    }

private:
    /// A member may have the name of its block or of its instance in front.
    const UniformDeclaration* find(const std::string& name) const {
        auto found = declared_.find(name);
        const std::size_t dot = name.find('.');
        if (found == declared_.end() && binder_.shader.blocks.contains(name.substr(0, dot)))
            found = declared_.find(name.substr(dot + 1));
        return found == declared_.end() ? nullptr : found->second;
    }

    void set(const Setting& entry, const UniformDeclaration& uniform) {
        if (!given_.insert(uniform.name).second)
            entry.fail(fmt::format("sets {} a second time", uniform.name));
        ShaderPass& pass = binder_.pass;
        pass.scene_values.erase(uniform.name);
        pass.bindings.numbers.erase(uniform.name);
        if (entry.is(SettingKind::text)) {
            pass.scene_values[uniform.name] = read_scene_value(entry, uniform);
        } else {
            pass.bindings.numbers[uniform.name] = read_numbers(entry, uniform, binder_.shader.pixel->api);
        }
    }

    /// "weights[2]". The other elements keep their initialiser, or are 0.
    bool set_element(const Setting& entry, const std::string& name) {
        const std::size_t open = name.rfind('[');
        const UniformDeclaration* array = name.ends_with(']') ? find(name.substr(0, open)) : nullptr;
        if (array == nullptr || open == std::string::npos) return false;
        int index = -1;
        std::from_chars(name.data() + open + 1, name.data() + name.size(), index);
        if (index < 0 || index >= array->elements)
            entry.fail(fmt::format("is outside an array of {}", array->elements));
        UniformDeclaration element = *array;
        element.elements = 1;
        element.span.count /= static_cast<std::size_t>(array->elements);
        std::vector<double>& numbers =
            binder_.pass.bindings.numbers.try_emplace(array->name, array->initial).first->second;
        numbers.resize(array->span.count);
        const std::vector<double> values = read_numbers(entry, element, binder_.shader.pixel->api);
        std::ranges::copy(values, numbers.begin() + index * std::ssize(values));
        return true;
    }

    void refuse(const Setting& entry, const std::string& name) const {
        for (const auto* texture : declarations(binder_.shader, &ShaderModule::textures)) {
            if (texture->name == name && !binder_.lenient)
                entry.fail("is a texture; give it under `textures`");
        }
        std::vector<std::string> names;
        names.reserve(declared_.size());
        for (const auto& known : declared_) names.push_back(known.first);
        binder_.refuse_unknown(entry, "uniform", names);
    }

    const Binder& binder_;
    std::map<std::string, const UniformDeclaration*> declared_;
    std::set<std::string> given_;
};

void bind_buffer(const Binder& binder, const Setting& entry) {
    const Bytes bytes = read_file(binder.textures.assets().locate(entry));
    bool known = false;
    for (const ShaderModulePtr& stage : {binder.shader.vertex, binder.shader.pixel}) {
        auto uniforms = stage ? numbers_in_block(*stage, entry.name(), bytes) : std::nullopt;
        if (!uniforms) continue;
        known = true;
        for (auto& [name, numbers] : *uniforms) binder.pass.bindings.numbers[name] = std::move(numbers);
    }
    if (!known)
        binder.refuse_unknown(entry, "block", {binder.shader.blocks.begin(), binder.shader.blocks.end()});
}

}  // namespace

void bind_uniforms(const Binder& binder) {
    std::map<std::string, std::size_t> sizes;
    for (const auto* uniform : declarations(binder.shader, &ShaderModule::uniforms)) {
        if (uniform->used &&
            sizes.emplace(uniform->name, uniform->span.count).first->second != uniform->span.count) {
            binder.settings.fail(fmt::format("has two uniforms named {}, of different types", uniform->name));
        }
    }
    for (const Setting& entry : named_entries(binder.settings["buffers"])) bind_buffer(binder, entry);
    UniformBinder uniforms(binder);
    for (const Setting& entry : named_entries(binder.settings["uniforms"]))
        uniforms.bind(entry, entry.name());
}

}  // namespace gt
