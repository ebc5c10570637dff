#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "device/starters.hpp"

namespace gt {
const EmbeddedFiles& starter_scenes();
}  // namespace gt

namespace gt::cli {
namespace {

class InitCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary("Write a scene that works at once, and a shader for it in GLSL and in HLSL");
        arguments.example("init first --kind rvt");
        arguments.add("DIR", folder_, "Where scene.toml, shader.glsl and shader.hlsl go").required();
        arguments.add("--kind", kind_, "Terrain400 (the default), or a mesh that fades into a landscape")
            .one_of({"terrain400", "rvt"});
        arguments.add("--name", name_,
                      "The scene's name, in place of `scene`; scenes checked together need their own");
    }

    Status run(Context& context) override {
        if (name_.empty() || name_.starts_with('.') || name_.find_first_of("/\\:") != std::string::npos)
            throw InputError(fmt::format("--name '{}': give a plain file name, such as cliffs", name_));
        const std::vector<std::pair<std::filesystem::path, std::string_view>> files{
            {folder_ / path_from_utf8(name_ + ".toml"), starter_scenes().at(kind_ + ".toml")},
            {folder_ / "shader.glsl", starter_shaders().at(kind_ + ".glsl")},
            {folder_ / "shader.hlsl", starter_shaders().at(kind_ + ".hlsl")}};
        for (const auto& [path, text] : files) {
            if (!std::filesystem::exists(path) || read_text(path) == text) continue;
            throw InputError(fmt::format(
                "{}: already there, and init overwrites nothing; name another folder", to_utf8(path)));
        }
        std::vector<std::string> names;
        for (const auto& [path, text] : files) {
            write_text(path, text);
            names.push_back(to_utf8(path));
            context.say("wrote " + names.back());
        }
        context.say("next: " + context.command_line({"render", names[0], "--out", "out"}));
        context.say("next: " + context.command_line({"check", names[0], "--shader", names[2]}));
        context.say_json(json_text({{"files", names}}));
        return Status::good;
    }

private:
    std::filesystem::path folder_;
    std::string kind_ = "terrain400";
    std::string name_ = "scene";
};

}  // namespace

std::unique_ptr<Command> init_command() { return std::make_unique<InitCommand>(); }

}  // namespace gt::cli
