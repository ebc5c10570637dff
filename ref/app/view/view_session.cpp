#include "app/view/view_session.hpp"

#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "exchange/capture/capture.hpp"
#include "explain/diagnose/advice.hpp"
#include "judge/profile.hpp"

namespace gt {

ViewSession::ViewSession(ViewOptions options) : options_(std::move(options)) { read(); }

void ViewSession::read() {
    // Stamped before they are read, so that a save in the meantime is not missed.
    watch_.add(options_.scene);
    watch_.add(options_.capture);
    watch_.add(options_.layer_table);
    LoadedScene loaded = load_scene(options_.scene, options_.load);
    for (const std::filesystem::path& file : loaded.files) watch_.add(file);

    auto input = std::make_unique<ViewedInput>(ViewedInput{std::move(loaded.scene)});
    std::string device;
    if (!options_.capture.empty()) {
        Capture capture =
            read_capture(options_.capture, {.layer_table = options_.layer_table, .scene = &input->scene});
        adopt_capture_camera(input->scene, capture);
        refuse_unfit_capture(input->scene, capture.image);
        loaded.notes.insert(loaded.notes.end(), capture.assumptions.begin(), capture.assumptions.end());
        device = capture.device;
        input->capture = std::move(capture.image);
    }
    const Profile profile =
        options_.profile.empty() ? profile_for_device(device) : load_profile(options_.profile);
    input->latitude = profile.latitude;

    frame_.reset();
    input_ = std::move(input);
    profile_ = profile.name;
    notes_ = std::move(loaded.notes);
    // A time, and not a count, so that a page left open notices a viewer restarted on its port.
    revision_ = std::to_string(Clock::now().time_since_epoch().count());
}

void ViewSession::refresh() {
    // A broken scene may be waiting for a file that no good reading has named, and so is not watched.
    const bool retry = !error_.empty() && Clock::now() >= retry_at_;
    if (!watch_.changed() && !retry) return;
    try {
        read();
        error_.clear();
    } catch (const InputError& error) {
        error_ = error.what();
        retry_at_ = Clock::now() + std::chrono::seconds(3);
    }
}

std::string ViewSession::state_json() const {
    Json faults = Json::array();
    for (const Fault fault : all_faults()) {
        if (!fault_applies(input_->scene, fault)) continue;
        const Advice advice = fault_advice(fault);
        faults.push_back({{"name", fault_name(fault)}, {"symptom", advice.symptom}, {"fix", advice.fix}});
    }
    return json_text({{"revision", revision_},
                      {"error", error_},
                      {"name", input_->scene.name},
                      {"capture", to_utf8(options_.capture)},
                      {"profile", profile_},
                      {"notes", notes_},
                      {"faults", faults}});
}

ViewedFrame& ViewSession::frame(std::string_view fault_name) {
    std::optional<Fault> fault;
    if (!fault_name.empty()) fault = parse_fault(fault_name);
    if (!frame_ || frame_->fault() != fault) {
        frame_.reset();  // First, so that two are never in memory.
        frame_ = std::make_unique<ViewedFrame>(*input_, fault, options_.simd);
    }
    return *frame_;
}

}  // namespace gt
