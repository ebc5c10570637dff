#include "explain/effects/compare_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "explain/effects/compare_passes.hpp"
#include "explain/effects/compare_states.hpp"
#include "explain/lint/profile_rules.hpp"
#include "shader/program/endless_loop.hpp"

namespace gt {
namespace {

/// Empty if every pass compiles.
std::string first_error(const FileTechnique& technique) {
    for (const FilePass& pass : technique.passes) {
        if (!pass.error.empty()) return pass.error;
    }
    return "";
}

/// Empty if no pass is surely over its profile.
std::string first_excess(const FileTechnique& technique) {
    std::vector<LintFinding> findings;
    for (const FilePass& pass : technique.passes) {
        for (const ShaderModulePtr& stage : {pass.shader.vertex, pass.shader.pixel}) {
            if (stage) lint_profile(*stage, "", findings);
        }
    }
    return findings.empty() ? "" : fmt::format("{}: {}", findings[0].place, findings[0].message);
}

std::vector<PartChange> technique_changes(const FileTechnique& before, const FileTechnique& after) {
    std::vector<PartChange> changes;
    if (before.passes.size() != after.passes.size())
        changes.push_back({ChangeKind::program, "passes", std::to_string(before.passes.size()),
                           std::to_string(after.passes.size())});
    for (std::size_t i = 0; i < std::min(before.passes.size(), after.passes.size()); ++i) {
        const FilePass& was = before.passes[i];
        const FilePass& is = after.passes[i];
        std::vector<PartChange> of_pass = compare_passes(was.shader, is.shader);
        compare_states({was.annotations, was.shader}, {is.annotations, is.shader}, ChangeKind::value,
                       "annotation ", of_pass);
        for (PartChange& change : of_pass) {
            if (after.passes.size() > 1)
                change.subject += fmt::format(" (pass {})", is.name.empty() ? std::to_string(i) : is.name);
            changes.push_back(std::move(change));
        }
    }
    const CompiledShader none;
    compare_states({before.annotations, none}, {after.annotations, none}, ChangeKind::value, "annotation ",
                   changes);
    return changes;
}

/// Either may be null.
Part compare_techniques(const FileTechnique* before, const FileTechnique* after) {
    Part part{.name = (after != nullptr ? after : before)->name, .state = PartState::removed};
    if (after == nullptr) return part;
    part.state = before == nullptr ? PartState::added : PartState::changed;
    part.error = first_error(*after);
    const std::string old_error = before != nullptr ? first_error(*before) : "";
    try {
        if (is_our_limit(part.error) || is_our_limit(old_error))
            throw InputError(part.error.empty() ? old_error : part.error);
        if (!old_error.empty()) part.notes.push_back("the old one does not compile: " + old_error);
        if (before != nullptr && part.error.empty() && old_error.empty()) {
            part.changes = technique_changes(*before, *after);
            if (part.changes.empty()) part.state = PartState::same;
        }
        if (part.state != PartState::same && part.error.empty()) part.error = first_excess(*after);
    } catch (const shader::EndlessLoop& error) {
        part.error = error.what();
    } catch (const InputError& error) {
        part.error.clear();
        part.notes.push_back(fmt::format("it may be the same, but that is not proved: {}", error.what()));
    }
    if (!part.error.empty()) part.state = PartState::broken;
    return part;
}

}  // namespace

PartsDiff compare_files(const WholeFile& before, const WholeFile& after, const std::string& name) {
    PartsDiff diff{.noun = before.is_effect || after.is_effect ? "technique" : "shader"};
    const bool lone = diff.noun == "shader" && before.techniques.size() <= 1 && after.techniques.size() <= 1;
    // Lone shaders of one entry point each are compared whatever it is called.
    const std::vector<PartMatch> matches =
        match_parts(before.techniques, after.techniques,
                    [&](const FileTechnique& technique) { return lone ? "" : technique.name; });
    diff.parts.resize(matches.size());
    for_each_index(static_cast<int>(matches.size()), [&](int i) {
        const auto& [old_index, new_index] = matches[i];
        diff.parts[i] = compare_techniques(old_index ? &before.techniques[*old_index] : nullptr,
                                           new_index ? &after.techniques[*new_index] : nullptr);
    });
    const auto is_unreadable = [](const WholeFile& file) {
        return file.techniques.empty() && !file.faults.empty();
    };
    for (Part& part : diff.parts) {
        if (lone || part.name.empty()) part.name = name;
        if (is_unreadable(after))
            part = {.name = part.name, .state = PartState::broken, .error = after.faults[0]};
    }
    if (is_unreadable(before)) diff.notes.push_back("the old file does not compile: " + before.faults[0]);
    for (const std::string& fault : after.faults) {
        if (is_our_limit(fault) || std::ranges::count(diff.parts, fault, &Part::error) > 0) continue;
        if (std::ranges::count(diff.parts, PartState::broken, &Part::state) == 0) {
            diff.parts.push_back({.name = name, .state = PartState::broken, .error = fault});
        } else {
            diff.notes.push_back(fault);
        }
    }
    for (const auto& [macro, value] : after.guessed)
        diff.notes.push_back(
            fmt::format("compared with {}={}, a guess, since it does not compile without", macro, value));
    return diff;
}

}  // namespace gt
