#include <limits>

#include "app/cli/capture_request.hpp"
#include "app/cli/one_scene.hpp"
#include "app/cli/print_asset.hpp"
#include "app/cli/shared_options.hpp"
#include "core/error.hpp"
#include "explain/diagnose/pixel_story.hpp"
#include "judge/check_scene.hpp"
#include "load/load_scene.hpp"
#include "unreal/asset.hpp"

namespace gt::cli {
namespace {

class InspectCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary("Print every intermediate value of one pixel, or an Unreal asset as text");
        arguments.example("inspect scenes/rocks.toml --pixel 212,340");
        arguments.example("inspect scenes/rocks.toml --pixel 212,340 --capture captures/rocks.exr");
        arguments.example("inspect Content/Rocks/M_Cliff.uasset");
        arguments.add("SCENE", scene_, "A scene file, a map or a .uasset").required();
        arguments.add("--pixel", pixel_, "Column and row, from 0,0 at the top left; a scene needs it");
        declare_shaders(arguments, shaders_);
        capture_.declare(arguments);
    }

    Status run(Context& context) override {
        scene_ = one_scene(scene_);
        const bool has_pixel = pixel_.x != no_column;
        if (unreal::is_asset_path(scene_)) {
            if (has_pixel || !capture_.path.empty())
                throw InputError(
                    "--pixel and --capture need a scene; init --shader writes one around a material");
            print_asset(scene_, context);
            return Status::good;
        }
        if (!has_pixel) throw InputError("--pixel is required; give a column and a row, as in 212,340");
        if (capture_.path.empty() && !(capture_.profile.empty() && capture_.layer_table.empty())) {
            throw InputError("--profile and --layers describe a capture; give --capture too");
        }
        LoadedScene loaded = context.with_shaders(context.load(scene_), shaders_);
        if (!capture_.path.empty()) refuse_stand_ins(loaded);
        Scene& scene = loaded.scene;
        const PixelStory story = capture_.path.empty() ? inspect_pixel(scene, pixel_) : compare(scene);
        context.say(story_text(story));
        context.say_json(story_json(story));
        return story.first_difference.empty() ? Status::good : Status::differs;
    }

private:
    PixelStory compare(Scene& scene) const {
        Capture capture = read_capture(capture_.path, {.layer_table = capture_.layer_table, .scene = &scene});
        adopt_capture_camera(scene, capture);
        const Tolerances tolerances = capture_.tolerances_for(capture);
        for (const std::string& assumption : capture.assumptions) note(assumption);
        return inspect_pixel(scene, pixel_, capture.image, tolerances);
    }

    std::filesystem::path scene_;
    static constexpr int no_column = std::numeric_limits<int>::min();
    Pixel pixel_{no_column, 0};
    std::vector<std::filesystem::path> shaders_;
    CaptureRequest capture_;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<InspectCommand>(); }

}  // namespace gt::cli
