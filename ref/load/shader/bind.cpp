#include "load/shader/bind.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/text.hpp"
#include "load/shader/effect_pass_state.hpp"
#include "load/shader/guess.hpp"
#include "load/shader/read_state.hpp"
#include "shader/compile/specialise.hpp"

namespace gt {
namespace {

/// A whole uniform, or the number of an array's textures. Any other value is refused when it is bound.
std::optional<int> length_given(const Setting& settings, const std::string& name) {
    for (const Setting& entry : named_entries(settings["uniforms"])) {
        if (entry.name() == name && entry.is(DocumentNode::Kind::number))
            return static_cast<int>(std::clamp(entry.number(0, -0x1p32, 0x1p32), -0x1p31, 0x1p31 - 1));
    }
    std::optional<int> textures;
    for (const Setting& entry : named_entries(settings["textures"])) {
        int last = -1;
        const std::string& key = entry.name();
        if (key == name) last = static_cast<int>(entry.entries().size()) - 1;
        if (key.starts_with(name + '['))
            std::from_chars(&key[name.size() + 1], key.data() + key.size(), last);
        if (last >= 0)
            textures = std::max(textures.value_or(0), std::min(last, int{limits::shader_declarations}) + 1);
    }
    return textures;
}

void check_unbound(const Binder& binder) {
    const CompiledShader& shader = binder.shader;
    const Unbound unbound = find_unbound(shader, binder.pass);
    if (binder.settings["unbound"].choice({"error", "zero"}, false)) {
        for (const auto* input : unbound.inputs) binder.pass.inputs[input->name] = {.constant = {}};
        return;
    }
    if (unbound.count() > 0) {
        const bool terrain = binder.settings.key().starts_with("terrain");
        std::string toml = guessed_tables(shader, unbound,
                                          terrain                                     ? "terrain.shader"
                                          : binder.settings.key().starts_with("draw") ? "draw.shader"
                                                                                      : "mesh.shader",
                                          binder.textures.scene().terrain.ground.extent);
        toml.pop_back();
        binder.settings.fail(fmt::format(
            "leaves unset {} that the shader uses. Fill in this TOML, or set unbound = \"zero\":\n{}",
            counted(static_cast<std::int64_t>(unbound.count()), "name"), toml));
    }
    for (const VaryingDeclaration& input : shader.pixel->inputs) {
        if (!shader.vertex || !input.used || feeding_output(*shader.vertex, input) != nullptr) continue;
        binder.settings.fail(
            fmt::format("has a pixel stage that reads {}{}, which its vertex stage does not write",
                        input.name, input.semantic.empty() ? "" : " : " + input.semantic));
    }
}

/// An effect's states, which may name its uniforms, under the scene's.
void bind_state(const Binder& binder) {
    ShaderPass& pass = binder.pass;
    if (!binder.shader.pass_state.values.empty()) {
        const StateBlock flat = flat_pass_state(binder.shader);
        EffectStates states{flat};
        for (const auto* uniform : declarations(binder.shader, &ShaderModule::uniforms)) {
            const auto bound = pass.bindings.numbers.find(uniform->name);
            const auto& value = bound != pass.bindings.numbers.end() ? bound->second : uniform->initial;
            if (!value.empty()) states.uniforms[lower_case(uniform->name)] = value;
        }
        pass.state = effect_pass_state(states, binder.settings["front"].choice({"ccw", "cw"}, true));
    }
    if (const Setting table = binder.settings["state"]) {
        table.allow(state_keys);
        pass.state = read_render_state(table, pass.state);
    }
    if (pass.state.uses_second_source() && second_source(pass) == nullptr)
        binder.settings.fail(
            "blends with a second source, but its shader has no output of index 1 or at location 1");
}

}  // namespace

ShaderPass bound_pass(const Setting& settings, const CompiledShader& compiled, ShaderPass pass, bool lenient,
                      TextureReader& textures) {
    const CompiledShader shader = with_specialised_arrays(
        compiled, [&](const std::string& name) { return length_given(settings, name); });
    pass.vertex = shader.vertex;
    pass.pixel = shader.pixel;
    if (settings["name"]) pass.name = settings["name"].text();
    pass.storage = settings["storage"].choice(storage_names, pass.storage);
    const Binder binder{settings, shader, textures, pass, lenient};
    bind_inputs(binder);
    bind_uniforms(binder);
    bind_state(binder);
    bind_outputs(binder);
    bind_textures(binder);
    check_unbound(binder);
    return pass;
}

void Binder::refuse_unknown(const Setting& entry, std::string_view kind,
                            const std::vector<std::string>& declared) const {
    if (!lenient) refuse_name(entry, kind, shader.pixel->sources[0].name, {declared.begin(), declared.end()});
}

void refuse_name(const Setting& entry, std::string_view kind, const std::string& owner,
                 const std::set<std::string>& declared) {
    if (declared.empty()) entry.fail(fmt::format("is not declared: {} has no {}", owner, kind));
    const std::vector<std::string_view> names(declared.begin(), declared.end());
    entry.fail(fmt::format("names no {} of {}; did you mean {}? Declared: {:.600}", kind, owner,
                           nearest_word(entry.name(), names), fmt::format("{}", fmt::join(names, ", "))));
}

std::vector<Setting> named_entries(const Setting& table) {
    if (table && !table.is(DocumentNode::Kind::table)) table.refuse("a table, as in { NAME = VALUE }");
    return table.children();
}

}  // namespace gt
