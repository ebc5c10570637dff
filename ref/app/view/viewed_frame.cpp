#include "app/view/viewed_frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "app/report/frames_json.hpp"
#include "app/report/preview.hpp"
#include "app/view/probe_layers.hpp"
#include "app/view/scene_edits.hpp"
#include "core/error.hpp"
#include "explain/diagnose/pixel_story.hpp"
#include "judge/golden/scene_picture.hpp"
#include "scene/draw.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

std::string plane_name(std::string_view role, const Channel& channel) {
    return fmt::format("{}/{}", role, channel.name);
}

constexpr std::string_view watched_prefix = "variable ";

/// The channels that a probe added to a frame of the scene.
Image probed_channels(const Scene& scene, Image frame) {
    frame.channels.erase(frame.channels.begin(),
                         frame.channels.begin() + std::ssize(frame_layout(scene).channels()));
    return frame;
}

Json watched_json(const std::string& variable, const Image& values) {
    ImageLayer layer{variable, {}};
    for (const Channel& channel : values.channels) layer.channels.push_back(&channel);
    Json json{{"name", variable}, {"style", "variable"}, {"label", variable}};
    for (const char* role : {"expected", "low", "high"}) {
        Json& side = json[role] = side_json(layer, fmt::format("{}{}", watched_prefix, role), plane_name);
        // A bare index above a value would read as another value.
        for (Json& name : side["channels"])
            name = layer.channels.size() == 1 ? "value" : fmt::format("[{}]", name.get<std::string>());
    }
    return json;
}

}  // namespace

ViewedFrame::ViewedFrame(const ViewedInput& input, Variant variant)
    : input_(input), variant_(std::move(variant)), scene_(input.loaded.scene) {
    const bool moved = apply_edits(scene_, variant_.edits);
    if (input.capture && !moved) capture_ = &*input.capture;
    faulty_scene_ = scene_;
    for (const Fault fault : variant_.faults) faulty_scene_.faults.add(fault);
    expected_ = draw(judged_scene());
    if (!variant_.faults.empty() && capture_ == nullptr) preview_ = draw(faulty_scene_);
    if (const Image* image = actual()) {
        const Judgement judgement =
            judge(judged_scene(), expected_.frame, *image, input.tolerances, {.simd = input.simd});
        verdict_ = judgement.verdict;
        outside_ = outside_image(judgement, image->width, image->height);
        undecided_ = undecided_image(judgement, image->width, image->height);
    }
}

ViewedFrame::Drawn ViewedFrame::draw(const Scene& scene) const {
    Rendered rendered = render(scene, {.simd = input_.simd, .probes = kernel_probes(scene), .hash = true});
    Drawn drawn{.frame = std::move(rendered.frame), .hash = rendered.exact_hash};
    drawn.probes = take_probes(scene, drawn.frame);
    if (capture_ != nullptr && holds_weights(*capture_))
        drawn.frame = render(scene, {.simd = input_.simd, .weights = true}).frame;
    mark_display_curve(scene, drawn.frame);
    return drawn;
}

ViewedFrame::Watched& ViewedFrame::watch(const std::string& variable) {
    constexpr std::size_t most_watched = 3;
    if (const auto found = watched_.find(variable); found != watched_.end()) return found->second;
    if (watched_.size() == most_watched) watched_.clear();
    Image frame = render(judged_scene(), {.simd = input_.simd, .probes = {variable}}).frame;
    return watched_[variable] = {probed_channels(scene_, std::move(frame))};
}

const Image& ViewedFrame::watched_image(std::string_view role, const std::string& variable) {
    Watched& watched = watch(variable);
    if (role == "expected") return watched.values;
    if (!watched.bounds) {
        Bounds all =
            render_bounds(judged_scene(), input_.tolerances, {.simd = input_.simd, .probes = {variable}});
        watched.bounds = {probed_channels(scene_, std::move(all.low)),
                          probed_channels(scene_, std::move(all.high))};
    }
    if (watched.bounds->low.channels.empty())
        throw InputError(fmt::format("{} has no bounds to show: only a last pass's variables do", variable));
    return role == "low" ? watched.bounds->low : watched.bounds->high;
}

const Image* ViewedFrame::actual() const { return preview_ ? &preview_->frame : capture_; }

ComparedImages ViewedFrame::images() const {
    const bool captured = capture_ != nullptr;
    return {.expected = {captured && !variant_.faults.empty() ? "With fault" : "Reference", &expected_.frame},
            .actual = {captured ? "Capture" : "With fault", actual()},
            .outside = &outside_,
            .undecided = &undecided_};
}

std::string ViewedFrame::description_json(const std::string& variable) {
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
    if (!variable.empty() && !watch(variable).values.channels.empty())
        layers.push_back(watched_json(variable, watch(variable).values));

    Json json{{"frames", frames_json(images(), layers)},
              {"captured", capture_ != nullptr},
              {"hash", std::to_string(expected_.hash)}};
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
    const std::string_view channel_name = name.substr(name.find('/') + 1);
    std::vector<const Image*> holders;
    if (role.starts_with(watched_prefix)) {
        const std::string variable(channel_name.substr(0, channel_name.rfind('.')));
        holders = {&watched_image(role.substr(watched_prefix.size()), variable)};
    } else if (role == "expected") {
        holders = {&expected_.frame, &expected_.probes};
    } else if (role == "actual") {
        holders = {actual(), preview_ ? &preview_->probes : nullptr};
    } else if (role == "outside" || role == "undecided") {
        holders = {role == "outside" ? &outside_ : &undecided_};
    } else if (role == "low" || role == "high") {
        if (!bounds_)
            bounds_ = render_bounds(judged_scene(), input_.tolerances,
                                    {.simd = input_.simd, .weights = holds_weights(expected_.frame)});
        holders = {role == "low" ? &bounds_->low : &bounds_->high};
    }
    for (const Image* image : holders) {
        const Channel* channel = image != nullptr ? image->find(channel_name) : nullptr;
        if (channel != nullptr) return channel->values;
    }
    throw InputError(fmt::format("the frame has no plane named \"{}\"", name));
}

std::string ViewedFrame::trace_json(Pixel pixel) const {
    const Image* image = actual();
    if (image == nullptr) return story_json(inspect_pixel(judged_scene(), pixel));
    PixelStory story = inspect_pixel(judged_scene(), pixel, *image, input_.tolerances);
    if (preview_) story.trace = trace_pixel(faulty_scene_, pixel);
    return story_json(story);
}

std::string quick_picture(const ViewedInput& input, const Variant& variant) {
    constexpr int longest_side = 192;
    Scene scene = input.loaded.scene;
    apply_edits(scene, variant.edits);
    Camera& camera = scene.camera;
    const int step = (std::max(camera.width, camera.height) + longest_side - 1) / longest_side;
    camera.width = std::max(camera.width / step, 1);
    camera.height = std::max(camera.height / step, 1);
    const Bytes jpeg = encode_preview(scene_picture(scene, render(scene, {.simd = input.simd}).frame));
    return {jpeg.begin(), jpeg.end()};
}

}  // namespace gt
