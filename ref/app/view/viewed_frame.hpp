#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/report/entry.hpp"
#include "app/view/viewed_input.hpp"
#include "judge/judge.hpp"
#include "render/render.hpp"

namespace gt {

/// How a page wants the scene. Each request says it in full, so tabs do not disturb each other.
struct Variant {
    std::vector<Fault> faults;
    std::string edits;  // As apply_edits takes them.
    bool operator==(const Variant&) const = default;
};

/// A scene rendered for the viewer, perhaps edited, and perhaps with a fault switched on.
///
/// A capture is judged against the scene with the fault, so the fault that it really has leaves no pixel
/// outside. With no capture, the faulty frame takes its place and is judged against the correct scene.
/// A camera that has been moved sees no capture.
class ViewedFrame {
public:
    /// `input` must outlive this.
    ViewedFrame(const ViewedInput& input, Variant variant);

    const Variant& variant() const { return variant_; }

    /// The layers, as web/comparer.js takes them, and the verdict. A shader's `variable`, NAME or NAME:LINE,
    /// is one more layer if it is given and exists.
    std::string description_json(const std::string& variable);

    /// By a name that the description gives. Bounds are made when first asked for.
    const Plane& plane(std::string_view name);

    std::string trace_json(Pixel pixel) const;

private:
    struct Drawn {
        Image frame;
        Image probes;
        std::uint64_t hash = 0;
    };

    struct Watched {
        Image values;
        std::optional<Bounds> bounds;
    };

    Drawn draw(const Scene& scene) const;
    Watched& watch(const std::string& variable);
    const Image& watched_image(std::string_view role, const std::string& variable);
    const Scene& judged_scene() const { return capture_ != nullptr ? faulty_scene_ : scene_; }
    const Image* actual() const;
    ComparedImages images() const;

    const ViewedInput& input_;
    Variant variant_;
    Scene scene_;         // The input's, edited.
    Scene faulty_scene_;  // That, with the fault if there is one.
    const Image* capture_ = nullptr;
    Drawn expected_;
    std::optional<Drawn> preview_;  // Of the fault, if there is no capture.
    std::optional<CaptureVerdict> verdict_;
    Image outside_;
    Image undecided_;
    std::optional<Bounds> bounds_;
    std::map<std::string, Watched> watched_;
};

/// A small JPEG of the variant, quick enough to follow a drag.
std::string quick_picture(const ViewedInput& input, const Variant& variant);

}  // namespace gt
