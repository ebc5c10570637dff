#include "explain/lint/lint_file.hpp"

#include <fmt/core.h>

#include <charconv>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"
#include "explain/lint/profile_rules.hpp"
#include "explain/lint/rules.hpp"
#include "load/shader/whole_file.hpp"
#include "shader/program/endless_loop.hpp"

namespace gt {
namespace {

/// From "FILE:LINE: cause" or "FILE:LINE:COLUMN: cause". The lines that quote the source are left out.
LintFinding compile_finding(const std::string& error, const std::string& file) {
    LintFinding finding{
        .rule = "does-not-compile",
        .place = file,
        .message = error,
        .size = 1,
        .unit = "errors",
        .fix =
            "correct it, since one error stops the whole file; if your engine adds code or macros, give them "
            "with --prelude, --include or --define",
        .file = file};
    const std::size_t end = error.find(": ");
    if (end == std::string::npos) return finding;
    finding.file = finding.place = error.substr(0, end);
    finding.message = error.substr(end + 2, error.find('\n', end) - end - 2);
    for (int field = 0; field < 2; ++field) {
        const std::size_t colon = finding.file.find_last_not_of("0123456789");
        if (colon == std::string::npos || finding.file[colon] != ':') break;
        finding.place = finding.file;
        std::from_chars(&error[colon + 1], &error[finding.file.size()], finding.line);
        finding.file.resize(colon);
    }
    return finding;
}

void lint_technique(const FileTechnique& technique, const std::string& file, FileLint& result) {
    for (std::size_t i = 0; i < technique.passes.size(); ++i) {
        const CompiledShader& shader = technique.passes[i].shader;
        for (const ShaderModulePtr& stage : {shader.vertex, shader.pixel}) {
            try {
                if (stage) lint_profile(*stage, technique.label(i), result.findings);
            } catch (const shader::EndlessLoop& error) {
                result.findings.push_back(compile_finding(error.what(), file));
            } catch (const InputError& error) {
                result.refusals.push_back(fmt::format("{}; so {} was not checked against {}", error.what(),
                                                      technique.label(i), stage->profile));
            }
        }
    }
}

void lint_in_guessed_scene(ShaderHints hints, const std::string& entry, const LoadOptions& options,
                           FileLint& result) {
    hints.entry = entry;
    const std::filesystem::path folder = hints.file.has_parent_path() ? hints.file.parent_path() : ".";
    try {
        const LoadedScene loaded = parse_scene(starter_scene(hints, folder),
                                               hints.file.parent_path() / "the guessed scene", options);
        lint_shaders(loaded.scene, result.findings);
    } catch (const shader::EndlessLoop& error) {
        result.findings.push_back(compile_finding(error.what(), to_utf8(hints.file)));
    } catch (const InputError& error) {
        result.refusals.emplace_back(error.what());
    }
}

}  // namespace

FileLint lint_file(const ShaderHints& hints, const LoadOptions& options) {
    const std::string name = to_utf8(hints.file);
    const WholeFile file = compile_whole_file(hints);
    FileLint result{.techniques = file.is_effect ? file.techniques.size() : 0};
    for (const std::string& fault : file.faults) {
        if (is_our_limit(fault)) {
            result.refusals.push_back(fault);
        } else {
            result.findings.push_back(compile_finding(fault, name));
        }
    }
    std::vector<FileLint> parts(file.techniques.size());
    for_each_index(static_cast<int>(parts.size()),
                   [&](int i) { lint_technique(file.techniques[i], name, parts[i]); });
    bool unchecked = false;
    bool guessed = false;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        for (const FilePass& pass : file.techniques[i].passes) {
            for (const ShaderModulePtr& stage : {pass.shader.vertex, pass.shader.pixel})
                unchecked = unchecked || (stage && slots_are_unchecked(*stage));
            if (file.is_effect || !pass.shader.pixel) continue;
            lint_in_guessed_scene(hints, pass.entry, options, parts[i]);
            guessed = true;
        }
        result.findings.insert(result.findings.end(), parts[i].findings.begin(), parts[i].findings.end());
        result.refusals.insert(result.refusals.end(), parts[i].refusals.begin(), parts[i].refusals.end());
    }
    for (const auto& [macro, value] : file.guessed)
        result.notes.push_back(
            fmt::format("compiled with {}={}, a guess, since it does not compile without", macro, value));
    if (unchecked)
        result.notes.emplace_back(
            "slots and temporaries need Microsoft's compiler: lint the bytecode that it makes to check them");
    if (guessed)
        result.notes.emplace_back(
            "drawn with guessed inputs, uniforms and textures; `init --shader` writes that scene for you to "
            "correct");
    return result;
}

}  // namespace gt
