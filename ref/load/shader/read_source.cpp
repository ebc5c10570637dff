#include "load/shader/read_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/find_file.hpp"
#include "core/text.hpp"
#include "load/shader/bind.hpp"

namespace gt {
namespace {

/// A macro may have parameters. Neither part may start another line.
bool is_define(std::string_view name, std::string_view value) {
    const std::string word = lower_case(name.substr(0, name.find('(')));
    const std::string both = fmt::format("{} {}", name, value);
    return !word.empty() && (word[0] < '0' || word[0] > '9') &&
           word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos &&
           !value.ends_with('\\') && both.find("/*") == std::string::npos &&
           std::ranges::none_of(both, [](unsigned char c) { return c < ' ' && c != '\t'; });
}

/// `true` is 1, and `false` leaves the macro undefined.
Defines read_defines(const Setting& table) {
    Defines defines;
    for (const Setting& entry : named_entries(table)) {
        if (entry.is(DocumentNode::Kind::boolean) && !entry.flag(false)) continue;
        std::string value = entry.is(DocumentNode::Kind::boolean) ? "1" : entry.spelling();
        if (entry.is(DocumentNode::Kind::text)) value = value.substr(1, value.size() - 2);
        if (entry.is(DocumentNode::Kind::list) || entry.is(DocumentNode::Kind::table) ||
            !is_define(entry.name(), value)) {
            entry.refuse("a number, a flag or one line of text, under a macro's name");
        }
        defines[entry.name()] = value;
    }
    return defines;
}

}  // namespace

ShaderSource read_source(const Setting& settings, Assets& assets) {
    ShaderSource source{
        .file = assets.locate(settings["file"].required("a GLSL, HLSL, effect, SPIR-V or bytecode file"))};
    if (settings["language"])
        source.language = settings["language"].choice({"glsl", "vulkan", "hlsl", "spirv"}, Language::glsl);
    const auto text = [&](std::string_view key) { return settings[key] ? settings[key].text() : ""; };
    source.entry = text("entry");
    source.technique = text("technique");
    source.technique_pass = settings["technique_pass"].is(DocumentNode::Kind::number)
                                ? settings["technique_pass"].spelling()
                                : text("technique_pass");
    source.vertex_entry = text("vertex_entry");
    if (settings["entry"] && settings["technique"])
        settings["entry"].fail("and technique both name the entry point; give one");
    for (const char* key : {"entry", "vertex_entry"}) {
        if (settings[key] && (!is_define(text(key), "") || text(key).find('(') != std::string::npos))
            settings[key].refuse("a function's name");
    }
    if (settings["technique"] && !settings["interface"] &&
        source.language.value_or(language_of(source.file)) != Language::hlsl) {
        settings["technique"].fail(
            "is for effect files, and this one is not read as HLSL; set language = \"hlsl\" if it is");
    }
    if (settings["vertex"].is(DocumentNode::Kind::boolean) && !settings["vertex"].flag(false)) {
        source.technique_vertex = false;
    } else if (settings["vertex"]) {
        source.vertex = assets.locate(settings["vertex"]);
    }
    source.defines = read_defines(settings["defines"]);
    if (settings["vertex_defines"]) source.vertex_defines = read_defines(settings["vertex_defines"]);
    for (const Setting& entry : settings["prelude"].entries()) source.prelude.push_back(assets.locate(entry));
    for (const Setting& entry : settings["include"].entries()) {
        source.include.push_back(path_as_on_disk(assets.folder(), entry.text()));
        if (std::error_code error; !is_directory(source.include.back(), error))
            entry.fail(
                fmt::format("cannot be searched: there is no folder {}", to_utf8(source.include.back())));
    }
    return source;
}

void add_define(Defines& defines, std::string_view assignment) {
    const std::size_t equals = assignment.find('=');
    const std::string_view name = assignment.substr(0, equals);
    const std::string_view value = equals == std::string_view::npos ? "1" : assignment.substr(equals + 1);
    if (!is_define(name, value))
        throw InputError(fmt::format("--define {}: give NAME or NAME=VALUE, on one line", assignment));
    defines[std::string(name)] = value;
}

std::vector<bool> apply_swap(const ShaderSwap& swap, std::vector<ShaderSource>& sources) {
    std::set<std::string> files;
    for (const ShaderSource& source : sources) files.insert(to_utf8(source.file.lexically_normal()));
    std::set<std::string> replaced = files;
    if (!swap.file.empty() && files.size() > 1) {
        std::erase_if(replaced, [&](const std::string& file) {
            return path_from_utf8(file).filename() != swap.file.filename();
        });
        if (replaced.size() != 1) {
            throw InputError(
                fmt::format("{}: the scene has several shaders: {}. Give the new file the name of the one "
                            "that it replaces, in another folder",
                            to_utf8(swap.file), fmt::join(files, ", ")));
        }
    }
    std::vector<bool> swapped;
    for (ShaderSource& source : sources) {
        swapped.push_back(replaced.contains(to_utf8(source.file.lexically_normal())));
        if (!swapped.back()) continue;
        for (const std::string& define : swap.defines) {
            add_define(source.defines, define);
            if (source.vertex_defines) add_define(*source.vertex_defines, define);
        }
        if (swap.file.empty()) continue;
        source.include.insert(source.include.begin(), source.file.parent_path());
        if (source.vertex == source.file) source.vertex = swap.file;
        if (language_of(source.file) != language_of(swap.file)) source.language.reset();
        source.file = swap.file;
    }
    return swapped;
}

ShaderSource with_games_prelude(ShaderSource source) {
    if (!source.prelude.empty() || extension_of(source.file) != ".fx") return source;
    std::vector<std::filesystem::path> folders = source.include;
    folders.insert(folders.begin(), source.file.parent_path());
    for (const auto& folder : folders) {
        if (const auto found = find_file(folder, "d3d9states.compat"); found && source.prelude.empty())
            source.prelude = {*found};
    }
    const std::string text = read_text(source.file);
    if (source.prelude.empty() && text.find("AlphaState(") != std::string::npos &&
        text.find("#include") == std::string::npos && text.find("define AlphaState") == std::string::npos) {
        throw InputError(
            fmt::format("{} needs the game's d3d9states.compat; copy it beside the file from the game's "
                        "effects folder, or name it with --prelude",
                        to_utf8(source.file)));
    }
    return source;
}

CompiledShader compile_recorded(const ShaderSource& source, Assets& assets) {
    CompiledShader shader = compile_shader(source);
    for (const auto& file : shader.files) assets.record(file);
    return shader;
}

}  // namespace gt
