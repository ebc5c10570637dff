#include "load/shader/whole_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"
#include "load/shader/read_source.hpp"
#include "shader/compile/bytecode/bytecode.hpp"
#include "shader/compile/effect.hpp"
#include "witness/passes.hpp"

namespace gt {
namespace {

/// Engines also keep GLSL in files such as terrain.txt, which only their first lines give away.
bool is_unnamed_glsl(const std::filesystem::path& file) {
    return !has_extension(file, {".toml", ".glsl", ".frag", ".fs", ".fsh", ".fp"}) &&
           language_of(file) == Language::glsl && is_marked(file, "#version ");
}

bool is_vertex_text(const std::filesystem::path& file) {
    if (has_extension(file, {".vert", ".vs", ".vsh"})) return true;
    return is_unnamed_glsl(file) && read_text(file).find("gl_Position") != std::string::npos;
}

/// The passes of a file, to be compiled side by side.
class FileJobs {
public:
    WholeFile file;

    /// To the last technique.
    void add(FilePass pass, std::function<CompiledShader()> compile) {
        std::vector<FilePass>& passes = file.techniques.back().passes;
        jobs_.push_back({file.techniques.size() - 1, passes.size(), std::move(compile)});
        passes.push_back(std::move(pass));
    }

    void add_entry(const std::string& name, std::function<CompiledShader()> compile) {
        file.techniques.push_back({name});
        add({.entry = name}, std::move(compile));
    }

    WholeFile run() && {
        for_each_index(static_cast<int>(jobs_.size()), [&](int i) {
            FilePass& pass = file.techniques[jobs_[i].technique].passes[jobs_[i].pass];
            try {
                pass.shader = jobs_[i].compile();
            } catch (const InputError& error) {
                pass.error = error.what();
            }
        });
        for (const Job& job : jobs_) {
            const std::string& error = file.techniques[job.technique].passes[job.pass].error;
            if (!error.empty() && std::ranges::count(file.faults, error) == 0) file.faults.push_back(error);
        }
        return std::move(file);
    }

private:
    struct Job {
        std::size_t technique, pass;
        std::function<CompiledShader()> compile;
    };
    std::vector<Job> jobs_;
};

void add_techniques(const Effect& effect, FileJobs& jobs) {
    jobs.file.is_effect = true;
    for (const EffectTechnique& technique : effect.techniques()) {
        const std::string name = technique.name.empty()
                                     ? fmt::format("technique {}", jobs.file.techniques.size())
                                     : technique.name;
        jobs.file.techniques.push_back({name, technique.annotations});
        for (const EffectPass& pass : technique.passes) {
            jobs.add({.name = pass.name, .annotations = pass.annotations}, [&] {
                if (pass.other_stages)
                    throw InputError(pass.state.place +
                                     ": we do not read geometry, hull, domain or compute stages");
                return effect.compile(pass);
            });
        }
    }
}

/// A vertex stage compiles only beside a pixel stage.
CompiledShader compile_vertex_stage(ShaderSource source, const std::string& entry) {
    const bool hlsl = language_of(source.file) == Language::hlsl;
    source.vertex = source.file;
    source.vertex_entry = entry;
    source.entry.clear();
    source.file = hlsl ? "empty.hlsl" : "empty.frag";
    source.texts[source.file] = hlsl ? "float4 main() : COLOR { return 0; }" : "void main() {}";
    CompiledShader shader = compile_shader(source);
    shader.pixel = nullptr;
    return shader;
}

/// `main`, or the passes of a built-in material that a GLSL file stands for.
std::vector<std::string> glsl_entries(const std::filesystem::path& file) {
    const std::string text = read_text(file);
    std::vector<std::string> entries;
    for (const auto& [name, outputs] : witness::functions) {
        if (text.find(fmt::format("void {}", name)) != std::string::npos) entries.emplace_back(name);
    }
    return entries.empty() || text.find("void main") != std::string::npos ? std::vector<std::string>{""}
                                                                          : entries;
}

void add_entries(ShaderSource source, const std::vector<std::string>& entries, FileJobs& jobs) {
    for (const std::string& entry : entries) {
        source.entry = entry;
        jobs.add_entry(entry, [source] { return compile_shader(source); });
    }
}

}  // namespace

std::string FileTechnique::label(std::size_t pass) const {
    if (passes.size() == 1) return name;
    return fmt::format("{}, pass {}", name,
                       passes[pass].name.empty() ? std::to_string(pass) : passes[pass].name);
}

bool is_shader_file(const std::filesystem::path& file) {
    if (std::error_code error; is_directory(file, error)) return false;
    return language_of(file) != Language::glsl || is_unnamed_glsl(file) || is_vertex_text(file) ||
           has_extension(file, {".glsl", ".frag", ".fs", ".fsh", ".fp"});
}

bool is_our_limit(std::string_view error) {
    error = error.substr(0, error.find('\n'));
    return error.find(": we do not ") != std::string_view::npos ||
           error.find(": we cannot ") != std::string_view::npos ||
           error.find("vkd3d-compiler") != std::string_view::npos;
}

WholeFile compile_whole_file(const ShaderHints& hints) {
    ShaderSource source = hints.source();
    for (const auto& file : hints.prelude) read_file(file);
    read_file(hints.file);
    source = with_games_prelude(std::move(source));

    FileJobs jobs;
    const Language language = language_of(source.file);
    if (language == Language::bytecode) {
        jobs.add_entry("", [&] { return compile_bytecode_alone(source); });
        return std::move(jobs).run();
    }
    if (is_vertex_text(source.file)) {
        jobs.add_entry("", [&] { return compile_vertex_stage(source, ""); });
        return std::move(jobs).run();
    }
    if (language != Language::hlsl || outline_of(source).techniques.empty()) {
        const Defines given = source.defines;
        source.defines = guessed_defines(source);
        jobs.file.guessed = source.defines;
        std::erase_if(jobs.file.guessed, [&](const auto& define) { return given.contains(define.first); });
    }
    if (language != Language::hlsl) {
        add_entries(source,
                    language == Language::spirv ? std::vector<std::string>{""} : glsl_entries(source.file),
                    jobs);
        return std::move(jobs).run();
    }
    try {
        const Effect effect(source);
        jobs.file.faults = effect.faults();
        if (!effect.techniques().empty()) {
            add_techniques(effect, jobs);
        } else {
            std::vector<std::string> entries = effect.pixel_functions();
            for (const std::string& entry : effect.vertex_functions())
                jobs.add_entry(entry, [&source, entry] { return compile_vertex_stage(source, entry); });
            if (jobs.file.techniques.empty() && entries.empty()) entries.emplace_back();
            add_entries(source, entries, jobs);
        }
        return std::move(jobs).run();
    } catch (const InputError& error) {
        return {.is_effect = has_extension(source.file, {".fx"}), .faults = {error.what()}};
    }
}

}  // namespace gt
