#include "app/view/view_session.hpp"

#include <algorithm>
#include <utility>

#include "app/report/page_json.hpp"
#include "app/view/scene_edits.hpp"
#include "app/view/uniform_tables.hpp"
#include "app/view/viewed_materials.hpp"
#include "core/error_message.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "exchange/capture/capture.hpp"
#include "explain/diagnose/advice.hpp"
#include "judge/profile.hpp"
#include "load/with_shaders.hpp"
#include "unreal/asset.hpp"

namespace gt {

ViewSession::ViewSession(ViewOptions options, std::vector<std::string> switches)
    : options_(std::move(options)), switches_(std::move(switches)) {
    read();
}

ViewSession& ViewSession::with_switches(const std::string& switches) {
    if (switches.empty()) return *this;
    const auto found =
        std::ranges::find_if(switched_, [&](const auto& each) { return each.first == switches; });
    if (found != switched_.end()) {
        switched_.splice(switched_.begin(), switched_, found);
    } else {
        refresh();
        switched_.emplace_front(
            switches, std::make_shared<ViewSession>(options_, switch_overrides(input_->loaded, switches)));
        if (switched_.size() > 2) switched_.pop_back();  // Two tabs.
    }
    return *switched_.front().second;
}

void ViewSession::read() {
    // Stamped before they are read, so that a save in the meantime is not missed.
    watch_.add(options_.scene);
    watch_.add(options_.capture);
    watch_.add(options_.layer_table);
    for (const std::filesystem::path& file : options_.shaders) watch_.add(file);
    const auto input = std::make_shared<ViewedInput>();
    input->simd = options_.simd;
    LoadOptions load = options_.load;
    load.overrides.insert(load.overrides.end(), switches_.begin(), switches_.end());
    input->loaded = load_scene(options_.scene, load);
    LoadedScene& loaded = input->loaded;
    if (!options_.shaders.empty()) input->judging = loaded.scene;
    loaded = with_shaders(std::move(loaded), options_.shaders, load);
    for (const std::filesystem::path& file : loaded.files) watch_.add(file);
    for (const std::string& text : options_.load.overrides)
        loaded.notes.push_back("--set " + text +
                               " overrides the file, so editing that key there changes nothing.");

    std::string device;
    if (!options_.capture.empty()) {
        Capture capture =
            read_capture(options_.capture, {.layer_table = options_.layer_table, .scene = &loaded.scene});
        adopt_capture_camera(loaded.scene, capture);
        if (input->judging) input->judging->camera = loaded.scene.camera;
        refuse_unfit_capture(loaded.scene, capture.image);
        loaded.notes.insert(loaded.notes.end(), capture.assumptions.begin(), capture.assumptions.end());
        device = capture.device;
        input->capture = std::move(capture.image);
    }
    const Profile profile =
        options_.profile.empty() ? profile_for_device(device) : load_profile(options_.profile);
    input->tolerances = profile.tolerances;

    uniform_tables_ =
        unreal::is_asset_path(options_.scene) ? "{}" : uniform_tables(loaded.files.front()).dump();
    frames_.clear();
    input_ = input;
    profile_ = profile.name;
    // A time, and not a count, so that a page left open notices a viewer restarted on its port.
    revision_ = std::to_string(Clock::now().time_since_epoch().count());
}

void ViewSession::refresh() {
    // A broken scene may be waiting for a file that no good reading has named, and so is not watched.
    const bool retry = !error_.empty() && Clock::now() >= retry_at_;
    const bool saved = watch_.changed();
    if (!saved && !retry) return;
    if (saved) ++saves_;
    try {
        read();
        error_.clear();
    } catch (const std::exception& error) {
        error_ = error_message(error);
        retry_at_ = Clock::now() + std::chrono::seconds(3);
    }
}

std::string ViewSession::state_json() const {
    Json faults = Json::array();
    for (const Fault fault : all_faults()) {
        if (!fault_applies(input_->loaded.scene, fault)) continue;
        const Advice advice = fault_advice(fault);
        faults.push_back({{"name", fault_name(fault)}, {"symptom", advice.symptom}, {"fix", advice.fix}});
    }
    return json_text({{"revision", revision_},
                      {"saves", saves_},
                      {"error", error_},
                      {"name", input_->loaded.scene.name},
                      {"capture", to_utf8(options_.capture)},
                      {"profile", profile_},
                      {"notes", input_->loaded.notes},
                      {"faults", faults}});
}

std::string ViewSession::scene_json() const {
    const Scene& scene = input_->loaded.scene;
    Json sources = Json::array();
    for (const ViewedSource& source : input_->sources(!error_.empty()))
        sources.push_back({{"name", source.name}, {"text", source.text}, {"stale", source.stale}});
    return json_text({{"sources", sources},
                      {"uniforms", uniforms_json(scene)},
                      {"uniform_tables", Json::parse(uniform_tables_)},
                      {"camera", camera_json(scene)},
                      {"up_axis", scene.space == Space::faf ? 1 : 2},
                      {"layer_names", terrain_layer_names(scene)}});
}

ViewedFrame& ViewSession::frame(const Variant& variant) {
    // Two tabs, each with a fault and the frame without it; fewer, if that would pass one 4K frame's pixels.
    const Camera& camera = input_->loaded.scene.camera;
    const auto kept =
        static_cast<std::size_t>(std::clamp(3840 * 2160 / (camera.width * camera.height), 2, 4));
    const auto found = std::ranges::find(frames_, variant, &ViewedFrame::variant);
    if (found != frames_.end()) {
        frames_.splice(frames_.begin(), frames_, found);
    } else {
        if (frames_.size() >= kept) frames_.pop_back();
        frames_.emplace_front(*input_, variant);
    }
    return frames_.front();
}

}  // namespace gt
