#include "render/render.hpp"

#include <fmt/core.h>

#include "app/cli/shared_options.hpp"
#include "core/hash.hpp"
#include "core/json.hpp"
#include "image/write.hpp"
#include "judge/golden/scene_picture.hpp"
#include "judge/suite.hpp"
#include "load/load_scene.hpp"

namespace gt::cli {
namespace {

class RenderCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary("Render the reference: NAME.exr with every layer, and NAME.png to look at");
        arguments.example("render scenes --out out --probe weight");
        arguments.add("SCENE", scenes_, "Scene files, maps, or folders of them").required();
        arguments.add("--out", out_, "Where the frames go").value_name("DIR").required();
        arguments
            .add("--probe", probes_, "Add a value that inspect names, such as weight, as NAME.0, NAME.1, ...")
            .value_name("NAME");
        arguments.add("--fault", faults_, "Render with a known fault; may be repeated").value_name("NAME");
    }

    Status run(Context& context) override {
        const std::vector<SceneFile> files = find_scenes(scenes_);
        Json scenes = Json::array();
        for (const SceneFile& file : files) {
            scenes.push_back(render_scene(context, file, progress(file.name, scenes.size(), files.size())));
        }
        context.say_json(json_text({{"scenes", scenes}}));
        return Status::good;
    }

private:
    Json render_scene(const Context& context, const SceneFile& file,
                      const std::function<void(double)>& show) const {
        LoadedScene loaded = context.load(file.path);
        Scene& scene = loaded.scene;
        plant_faults(scene, faults_);
        const Rendered rendered =
            render(scene, {.simd = context.simd, .probes = probes_, .hash = context.json, .progress = show});
        for (const std::string& probe : probes_) {
            if (rendered.frame.find(probe + ".0") != nullptr) continue;
            note(fmt::format("{}: no pixel computes '{}'; inspect shows the names", file.name, probe));
        }
        const std::filesystem::path exr = out_ / path_from_utf8(file.name + ".exr");
        const std::filesystem::path png = out_ / path_from_utf8(file.name + ".png");
        scene.terrain = {.technique =
                             scene.terrain.technique};  // Frees a large map to make room for encoding.
        write_exr(exr, rendered.frame);
        write_png(png, scene_picture(scene, rendered.frame));
        context.say(fmt::format("{}: {} and {}", file.name, to_utf8(png), to_utf8(exr)));
        return {{"name", file.name},
                {"exr", to_utf8(exr)},
                {"png", to_utf8(png)},
                {"width", scene.camera.width},
                {"height", scene.camera.height},
                {"hash", hash_text(rendered.exact_hash)},
                {"pages_requested", rendered.pages_requested},
                {"notes", loaded.notes}};
    }

    std::vector<std::filesystem::path> scenes_;
    std::filesystem::path out_;
    std::vector<std::string> probes_;
    std::vector<std::string> faults_;
};

}  // namespace

std::unique_ptr<Command> render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace gt::cli
