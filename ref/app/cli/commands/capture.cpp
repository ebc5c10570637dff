#include <fmt/core.h>

#include "app/cli/device_input.hpp"
#include "app/cli/shared_options.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "device/gpu.hpp"
#include "image/write.hpp"
#include "judge/suite.hpp"
#include "load/load_scene.hpp"

namespace gt::cli {
namespace {

class CaptureCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary("Draw scenes with OpenGL, and write each as NAME.exr");
        arguments.example("capture scenes --out out/captures");
        arguments.add("SCENE", scenes_, "Scene files, or folders of them").required();
        arguments.add("--out", out_, "The folder to write to").value_name("DIR").required();
        arguments.add("--fault", faults_, "Plant a known fault in the shaders; may be repeated")
            .value_name("NAME");
        declare_shaders(arguments, shaders_);
    }

    Status run(Context& context) override {
        for (const std::string& name : faults_) parse_fault(name);
        const std::vector<SceneFile> files = find_scenes(scenes_);
        if (!faults_.empty() && !shaders_.empty())
            note("a fault shows only in passes that --shader leaves to us");
        Gpu gpu;
        context.say(fmt::format("device: {}", gpu.name()));

        Json captures = Json::array();
        for (const SceneFile& file : files) {
            progress(file.name, captures.size(), files.size())(0);
            LoadedScene loaded = context.load(file.path);
            const std::vector<std::string_view> planted = plant_faults(loaded.scene, faults_);
            const std::filesystem::path path = out_ / path_from_utf8(file.name + ".exr");
            std::vector<std::string> notes;
            const Image capture =
                capture_shaders(gpu, context.with_shaders(std::move(loaded), shaders_), notes);
            for (const std::string& text : notes) note(text);
            write_exr(path, capture);
            context.say(to_utf8(path));
            captures.push_back({{"name", file.name}, {"file", to_utf8(path)}, {"faults", planted}});
        }
        context.say_json(json_text({{"format", 1}, {"device", gpu.name()}, {"scenes", captures}}));
        return Status::good;
    }

private:
    std::vector<std::filesystem::path> scenes_;
    std::filesystem::path out_;
    std::vector<std::string> faults_;
    std::vector<std::filesystem::path> shaders_;
};

}  // namespace

std::unique_ptr<Command> capture_command() { return std::make_unique<CaptureCommand>(); }

}  // namespace gt::cli
