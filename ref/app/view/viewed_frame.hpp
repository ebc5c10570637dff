#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "app/report/entry.hpp"
#include "judge/judge.hpp"
#include "render/render.hpp"

namespace gt {

/// What the viewer read from disk.
struct ViewedInput {
    Scene scene;
    std::optional<Image> capture;
    Latitude latitude;
};

/// A scene rendered for the viewer, perhaps with a fault switched on.
///
/// A capture is judged against the scene with the fault, so the fault that it really has leaves no pixel
/// outside. With no capture, the faulty frame takes its place and is judged against the correct scene.
class ViewedFrame {
public:
    /// `input` must outlive this.
    ViewedFrame(const ViewedInput& input, std::optional<Fault> fault, bool simd);

    std::optional<Fault> fault() const { return fault_; }

    /// The layers, as web/comparer.js takes them, and the verdict.
    std::string description_json() const;

    /// By a name that the description gives. Bounds are made when first asked for.
    const Plane& plane(std::string_view name);

    std::string trace_json(Pixel pixel) const;

private:
    struct Drawn {
        Image frame;
        Image probes;
    };

    Drawn draw(const Scene& scene) const;
    const Scene& judged_scene() const { return input_.capture ? faulty_scene_ : input_.scene; }
    const Image* actual() const;
    ComparedImages images() const;

    const ViewedInput& input_;
    std::optional<Fault> fault_;
    bool simd_;
    Scene faulty_scene_;  // The input's, with the fault if there is one.
    Drawn expected_;
    std::optional<Drawn> preview_;  // Of the fault, if there is no capture.
    std::optional<CaptureVerdict> verdict_;
    Image outside_;
    std::optional<Bounds> bounds_;
};

}  // namespace gt
