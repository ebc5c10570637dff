#include "app/view/viewed_frame.hpp"

#include <fmt/core.h>

#include "app/report/frames_json.hpp"
#include "app/view/probe_layers.hpp"
#include "core/error.hpp"
#include "explain/diagnose/pixel_story.hpp"
#include "judge/golden/scene_picture.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

std::string plane_name(std::string_view role, const Channel& channel) {
    return fmt::format("{}/{}", role, channel.name);
}

}  // namespace

ViewedFrame::ViewedFrame(const ViewedInput& input, std::optional<Fault> fault, bool simd)
    : input_(input), fault_(fault), simd_(simd), faulty_scene_(input.scene) {
    if (fault) faulty_scene_.faults.add(*fault);
    expected_ = draw(judged_scene());
    if (fault && !input.capture) preview_ = draw(faulty_scene_);
    if (const Image* image = actual()) {
        const Judgement judgement =
            judge(judged_scene(), expected_.frame, *image, input.latitude, {.simd = simd});
        verdict_ = judgement.verdict;
        outside_ = outside_image(judgement, image->width, image->height);
    }
}

ViewedFrame::Drawn ViewedFrame::draw(const Scene& scene) const {
    Drawn drawn{render(scene, {.simd = simd_, .probes = viewer_probes()}).frame};
    drawn.probes = take_probes(scene, drawn.frame);
    if (input_.capture && holds_weights(*input_.capture))
        drawn.frame = render(scene, {.simd = simd_, .weights = true}).frame;
    mark_display_curve(scene, drawn.frame);
    return drawn;
}

const Image* ViewedFrame::actual() const {
    if (input_.capture) return &*input_.capture;
    return preview_ ? &preview_->frame : nullptr;
}

ComparedImages ViewedFrame::images() const {
    const bool captured = input_.capture.has_value();
    return {.expected = {captured && fault_ ? "With fault" : "Reference", &expected_.frame},
            .actual = {captured ? "Capture" : "With fault", actual()},
            .outside = &outside_};
}

std::string ViewedFrame::description_json() const {
    Json layers = Json::array();
    for (const ImageLayer& each : layers_of(expected_.frame)) {
        const std::string& name = each.name;
        Json layer = layer_json(images(), name, plane_name);
        // A capture is in the reference's units, but stays unmarked: its rounding depends on its curve.
        if (layer.contains("actual")) layer["actual"]["srgb"] = layer["expected"]["srgb"];
        for (const char* role : {"low", "high"}) {
            layer[role] = side_json(each, role, plane_name);
        }
        layers.push_back(layer);
    }
    const std::vector<ProbeLayer> previewed =
        preview_ ? probe_layers(preview_->probes) : std::vector<ProbeLayer>{};
    for (const auto& [layer, style] : probe_layers(expected_.probes)) {
        Json json{
            {"name", layer.name}, {"style", style}, {"expected", side_json(layer, "expected", plane_name)}};
        for (const ProbeLayer& other : previewed) {
            if (other.layer.name == layer.name) json["actual"] = side_json(other.layer, "actual", plane_name);
        }
        layers.push_back(json);
    }

    Json json{{"frames", frames_json(images(), layers)}};
    if (verdict_) {
        json["verdict"] = {{"name", verdict_name(verdict_->verdict)},
                           {"outside", verdict_->outside},
                           {"undecided", verdict_->undecided},
                           {"undecided_under_test", verdict_->undecided_under_test},
                           {"layer", verdict_->first_layer},
                           {"worst", Json::array()}};
        for (const Offender& offender : verdict_->worst) {
            json["verdict"]["worst"].push_back({{"x", offender.pixel.x}, {"y", offender.pixel.y}});
        }
    }
    return json_text(json);
}

const Plane& ViewedFrame::plane(std::string_view name) {
    const std::string_view role = name.substr(0, name.find('/'));
    std::vector<const Image*> holders;
    if (role == "expected") {
        holders = {&expected_.frame, &expected_.probes};
    } else if (role == "actual") {
        holders = {actual(), preview_ ? &preview_->probes : nullptr};
    } else if (role == "outside") {
        holders = {&outside_};
    } else if (role == "low" || role == "high") {
        if (!bounds_)
            bounds_ = render_bounds(judged_scene(), input_.latitude,
                                    {.simd = simd_, .weights = holds_weights(expected_.frame)});
        holders = {role == "low" ? &bounds_->low : &bounds_->high};
    }
    for (const Image* image : holders) {
        const Channel* channel = image != nullptr ? image->find(name.substr(name.find('/') + 1)) : nullptr;
        if (channel != nullptr) return channel->values;
    }
    throw InputError(fmt::format("the frame has no plane named \"{}\"", name));
}

std::string ViewedFrame::trace_json(Pixel pixel) const {
    const Image* image = actual();
    if (image == nullptr) return story_json(inspect_pixel(judged_scene(), pixel));
    PixelStory story = inspect_pixel(judged_scene(), pixel, *image, input_.latitude);
    if (preview_) story.trace = trace_pixel(faulty_scene_, pixel);
    return story_json(story);
}

}  // namespace gt
