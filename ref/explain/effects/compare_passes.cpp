#include "explain/effects/compare_passes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "explain/effects/changed_lines.hpp"
#include "explain/effects/compare_states.hpp"
#include "explain/effects/flat_stage.hpp"
#include "load/shader/effect_pass_state.hpp"
#include "shader/program/compare.hpp"

namespace gt {
namespace {

StatesOf sampler_block(const FlatStage& stage, const std::string& name) {
    static const StateBlock none;
    const auto found = stage.shader.sampler_states.find(name);
    return {found == stage.shader.sampler_states.end() ? none : found->second, stage.shader};
}

/// A texture's or a separate sampler's. Empty if the stage has none of that name.
std::string texture_declaration(const FlatStage& stage, const std::string& name) {
    constexpr std::array shapes{"2D", "2D array", "3D", "cube", "cube array"};
    for (const auto* list : {&stage.module.textures, &stage.module.samplers}) {
        for (const TextureDeclaration& texture : *list) {
            if (texture.name != name && !name.starts_with(texture.name + '[')) continue;
            const std::string place = stage.placement(name, texture.variable, 0);
            return fmt::format(
                "{}{}{}{}",
                list == &stage.module.samplers ? "sampler"
                                               : shapes.at(static_cast<std::size_t>(texture.shape)),
                texture.type == ScalarType::real ? "" : " of integers", place.empty() ? "" : ", ", place);
        }
    }
    return "";
}

std::string uniform_declaration(const FlatStage& stage, const std::string& name) {
    const auto uniform = std::ranges::find(stage.module.uniforms, name, &UniformDeclaration::name);
    if (uniform == stage.module.uniforms.end()) return "";
    std::string text = std::array{"float", "int", "uint", "bool"}.at(static_cast<std::size_t>(uniform->type));
    if (uniform->rows > 1) text += fmt::format("{}x", uniform->rows);
    if (uniform->rows * uniform->columns > 1) text += std::to_string(uniform->columns);
    if (uniform->elements != 1) text += fmt::format("[{}]", uniform->elements);
    if (!uniform->initial.empty())
        text += fmt::format(
            " = {}", fmt::join(std::vector<float>(uniform->initial.begin(), uniform->initial.end()), ", "));
    const std::string place = stage.placement(name, uniform->span.variable, uniform->span.first);
    return place.empty() ? text : fmt::format("{}, {}", text, place);
}

/// An engine gives an effect its textures, so the name of a sampler that has a block of states means nothing.
std::string engines_name(const FlatStage& stage, const std::string& name) {
    const auto& states = sampler_block(stage, name).block.values;
    if (const auto texture = states.find("texture"); texture != states.end()) return texture->second;
    return !states.empty() && texture_declaration(stage, name).starts_with("sampler") ? "" : name;
}

/// What a read is compared by.
enum class Naming { everything, engines, own };

std::string read_name(const FlatStage& stage, const shader::SampledTexture& texture, Naming naming) {
    std::vector<std::string> words;
    for (const std::string& name : {texture.name, texture.sampler}) {
        if (name.empty()) continue;
        words.push_back(naming == Naming::own ? name : engines_name(stage, name));
        if (naming != Naming::everything) continue;
        words.push_back('(' + texture_declaration(stage, name) + ')');
        for (const auto& [key, value] : plain_states(sampler_block(stage, name)))
            words.push_back(fmt::format("{}={}", key, value));
    }
    return fmt::to_string(fmt::join(words, " "));
}

class StageComparison {
public:
    StageComparison(const FlatStage& before, const FlatStage& after, std::vector<PartChange>& changes)
        : before_(before), after_(after), changes_(changes) {
        const std::string stage = after.module.stage == ShaderStage::pixel ? "pixel shader" : "vertex shader";
        add({ChangeKind::program, stage + "'s profile", before.module.profile, after.module.profile});
        if (before.module.profile == after.module.profile) {
            constexpr std::array apis{"OpenGL", "Vulkan", "Direct3D 9", "Direct3D 11"};
            add({ChangeKind::program, stage + "'s conventions",
                 apis.at(static_cast<std::size_t>(before.module.api)),
                 apis.at(static_cast<std::size_t>(after.module.api))});
        }
        std::set<std::string> results(before.results.begin(), before.results.end());
        results.insert(after.results.begin(), after.results.end());
        for (const std::string& result : results) {
            const auto given = [&](const FlatStage& side) {
                return std::ranges::count(side.results, result) > 0 ? "written" : "";
            };
            if (*given(before) != 0 && *given(after) != 0) {
                compare_result(result);
            } else if (after.module.stage == ShaderStage::pixel || changes.empty()) {
                add({ChangeKind::program, fmt::format("{}'s output {}", stage, result), given(before),
                     given(after)});
            }
        }
        for (const std::string& name : after.uniforms) {
            if (before.uniforms.contains(name))
                add({ChangeKind::uniform, name, uniform_declaration(before, name),
                     uniform_declaration(after, name)});
        }
    }

private:
    /// Unless its values are equal, or it has been told.
    void add(PartChange change) {
        if (change.old_value != change.new_value &&
            std::ranges::count(changes_, change.subject, &PartChange::subject) == 0)
            changes_.push_back(std::move(change));
    }

    static shader::Program named(const FlatStage& stage, const std::string& result, Naming naming) {
        return stage.with_result(result,
                                 [&](const auto& texture) { return read_name(stage, texture, naming); });
    }

    /// Only the first comparison is the proof. The others find the plainest way to tell what differs.
    void compare_result(const std::string& result) {
        const auto difference = [&](Naming naming) {
            return first_difference(named(before_, result, naming), named(after_, result, naming));
        };
        const auto proof = difference(Naming::everything);
        if (!proof) return;
        const bool samplers_differ = compare_samplers();
        const bool by_texture = difference(Naming::engines).has_value();
        if (samplers_differ && (!by_texture || !difference(Naming::own))) return;
        const Naming naming = by_texture ? Naming::engines : Naming::everything;
        const std::vector<PartChange> lines =
            changed_lines({before_, named(before_, result, naming)}, {after_, named(after_, result, naming)});
        for (const PartChange& line : lines) add(line);
        if (!lines.empty()) return;
        add({ChangeKind::program, after_.describe(proof->second), proof->first_does,
             proof->second_does + (proof->first_does == proof->second_does ? ", of other operands" : "")});
    }

    bool compare_samplers() {
        std::vector<PartChange> found;
        for (const std::string& name : after_.textures) {
            auto old = before_.textures.find(name);
            if (old == before_.textures.end()) {
                old = std::ranges::find_if(before_.textures, [&](const std::string& other) {
                    return !after_.textures.contains(other) &&
                           engines_name(before_, other) == engines_name(after_, name);
                });
            }
            if (old == before_.textures.end()) continue;
            compare_states(sampler_block(before_, *old), sampler_block(after_, name), ChangeKind::sampler,
                           name + '.', found);
            PartChange declared{ChangeKind::texture, name, texture_declaration(before_, *old),
                                texture_declaration(after_, name)};
            if (declared.old_value != declared.new_value) found.push_back(std::move(declared));
        }
        for (const PartChange& change : found) add(change);
        return !found.empty();
    }

    const FlatStage &before_, &after_;
    std::vector<PartChange>& changes_;
};

struct FlatPass {
    explicit FlatPass(const CompiledShader& shader) {
        if (shader.pixel) pixel.emplace(shader, *shader.pixel, nullptr);
        if (shader.vertex) vertex.emplace(shader, *shader.vertex, pixel ? &*pixel : nullptr);
    }
    std::optional<FlatStage> pixel, vertex;
};

}  // namespace

std::vector<PartChange> compare_passes(const CompiledShader& before, const CompiledShader& after) {
    const FlatPass was(before);
    const FlatPass is(after);
    std::vector<PartChange> changes;
    for (const auto& [name, stage] :
         {std::pair{"pixel shader", &FlatPass::pixel}, {"vertex shader", &FlatPass::vertex}}) {
        const std::optional<FlatStage>& old_stage = was.*stage;
        const std::optional<FlatStage>& new_stage = is.*stage;
        if (old_stage && new_stage) {
            const StageComparison comparison(*old_stage, *new_stage, changes);
        } else if (old_stage || new_stage) {
            changes.push_back({ChangeKind::program, name, old_stage ? "set" : "", new_stage ? "set" : ""});
        }
    }
    compare_states({flat_pass_state(before), before}, {flat_pass_state(after), after}, ChangeKind::state, "",
                   changes);
    return changes;
}

}  // namespace gt
