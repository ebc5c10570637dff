#include <fmt/core.h>

#include "app/cli/shared_options.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/folder_entries.hpp"
#include "core/json.hpp"
#include "core/shell.hpp"
#include "device/starters.hpp"
#include "load/shader/starter_scene.hpp"

namespace gt {
const EmbeddedFiles& starter_scenes();
}  // namespace gt

namespace gt::cli {
namespace {

class InitCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary(
            "Write a scene that works at once, for your own shader or with one in GLSL and in HLSL");
        arguments.example("init first --shader terrain.frag");
        arguments.example("init first --kind rvt");
        arguments.add("DIR", folder_, "Where scene.toml, shader.glsl and shader.hlsl go").required();
        arguments.add("--kind", kind_, "Terrain400 (the default), or a mesh that fades into a landscape")
            .one_of({"terrain400", "rvt"});
        arguments.add("--name", name_,
                      "The scene's name, in place of `scene`; scenes checked together need their own");
        arguments.add("--shader", hints_.file,
                      "Your shader, which stays where it is; all that it uses is bound to a marked guess");
        arguments.add("--entry", hints_.entry, "Its pixel stage's function").value_name("NAME");
        arguments.add("--technique", hints_.technique, "Its technique, if it is an effect")
            .value_name("NAME");
        arguments.add("--vertex", hints_.vertex, "Its vertex stage");
        declare_text_options(arguments, hints_);
        arguments.add("--map", hints_.map, "A .scmap to draw it on");
    }

    Status run(Context& context) override {
        if (name_.empty() || name_.starts_with('.') || name_.find_first_of("/\\:") != std::string::npos)
            throw InputError(fmt::format("--name '{}': give a plain file name, such as cliffs", name_));
        if (std::filesystem::is_regular_file(folder_)) {
            throw InputError(fmt::format(
                "{} is a file, and init takes a folder to write in; for a shader, run `groundtruth {}`",
                to_utf8(folder_), shell_line({"init", "DIR", "--shader", to_utf8(folder_)})));
        }
        const Files files = hints_.file.empty() ? starter_files() : shader_files();
        for (const auto& [path, text] : files) {
            if (!std::filesystem::exists(path) || read_text(path) == text) continue;
            throw InputError(fmt::format(
                "{}: already there, and init overwrites nothing; name another folder", to_utf8(path)));
        }
        std::vector<std::string> names;
        for (const auto& [path, text] : files) {
            if (!std::filesystem::exists(path)) write_text(path, text);
            names.push_back(to_utf8(path));
            context.say("wrote " + names.back());
        }
        note_namesake(files[0].first);
        context.say("next: " + context.command_line({"render", names[0], "--out", "out"}));
        context.say("next: " + context.command_line({"check", names[0], "--shader",
                                                     hints_.file.empty() ? names[2] : to_utf8(hints_.file)}));
        context.say_json(json_text({{"files", names}}));
        return Status::good;
    }

private:
    using Files = std::vector<std::pair<std::filesystem::path, std::string>>;

    /// Goldens and outputs go by a scene's name, so approving one of the two would replace the other's.
    void note_namesake(const std::filesystem::path& scene) const {
        const std::filesystem::path parent = (folder_ / "..").lexically_normal();
        for (const std::filesystem::path& neighbour : entries_if_readable(parent)) {
            const std::filesystem::path other = neighbour / scene.filename();
            if (std::error_code error; !exists(other, error) || is_same_file(other, scene)) continue;
            note(
                fmt::format("{} has the same name, so the two would share a golden and outputs; rename one, "
                            "or give init --name",
                            to_utf8(other.lexically_normal())));
            return;
        }
    }

    Files starter_files() const {
        if (hints_.adds_text() || !hints_.entry.empty() || !hints_.technique.empty() ||
            !hints_.vertex.empty() || !hints_.map.empty()) {
            throw InputError(
                "--entry, --technique, --vertex, --define, --include, --prelude and --map describe a shader; "
                "name it with --shader");
        }
        return {
            {folder_ / path_from_utf8(name_ + ".toml"), std::string(starter_scenes().at(kind_ + ".toml"))},
            {folder_ / "shader.glsl", std::string(starter_shaders().at(kind_ + ".glsl"))},
            {folder_ / "shader.hlsl", std::string(starter_shaders().at(kind_ + ".hlsl"))}};
    }

    Files shader_files() const {
        if (kind_ != "terrain400")
            throw InputError("--kind picks one of our shaders, and --shader yours; give one");
        if (!hints_.entry.empty() && !hints_.technique.empty())
            throw InputError("--entry and --technique both name the entry point; give one");
        if (!hints_.map.empty() && !std::filesystem::is_regular_file(hints_.map))
            throw InputError(fmt::format("--map {}: there is no such file", to_utf8(hints_.map)));
        return {{folder_ / path_from_utf8(name_ + ".toml"), starter_scene(hints_, folder_)}};
    }

    ShaderHints hints_;
    std::filesystem::path folder_;
    std::string kind_ = "terrain400";
    std::string name_ = "scene";
};

}  // namespace

std::unique_ptr<Command> init_command() { return std::make_unique<InitCommand>(); }

}  // namespace gt::cli
