#include "exchange/export/export.hpp"

#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "judge/suite.hpp"

namespace gt::cli {
namespace {

class ExportCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary("Write scenes out for an engine: glTF, r16, PNG, DDS and JSON");
        arguments.example("export cliff.toml --out out/engine");
        arguments.add("SCENE", scenes_, "Scene files, or folders of them").required();
        arguments.add("--out", out_, "Each scene gets a folder NAME in here").value_name("DIR").required();
    }

    Status run(Context& context) override {
        const std::vector<SceneFile> files = find_scenes(scenes_);
        Json scenes = Json::array();
        for (const SceneFile& file : files) {
            progress(file.name, scenes.size(), files.size())(0);
            const std::filesystem::path folder = out_ / path_from_utf8(file.name);
            const Exported exported = export_scene(context.load(file.path).scene, folder);
            for (const std::string& text : exported.notes) note(fmt::format("{}: {}", file.name, text));
            context.say(fmt::format("{}: {}; start with scene.json", to_utf8(folder),
                                    counted(std::ssize(exported.files), "file")));
            scenes.push_back({{"name", file.name},
                              {"folder", to_utf8(folder)},
                              {"files", exported.files},
                              {"notes", exported.notes}});
        }
        context.say_json(json_text({{"format", 1}, {"scenes", scenes}}));
        return Status::good;
    }

private:
    std::vector<std::filesystem::path> scenes_;
    std::filesystem::path out_;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace gt::cli
