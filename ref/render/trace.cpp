#include "render/frame_image.hpp"
#include "render/pipeline.hpp"

namespace gt {
namespace {

class TraceRecorder final : public Recorder {
public:
    void stage(std::string_view name) override { stage_ = name; }
    void record(std::string_view name, std::span<const double> values, std::string_view space) override {
        trace.push_back({stage_, std::string(name), {values.begin(), values.end()}, std::string(space)});
    }

    std::vector<TraceValue> trace;

private:
    std::string stage_;
};

}  // namespace

std::vector<TraceValue> trace_pixel(const Scene& scene, Pixel pixel) {
    Pipeline<double> pipeline(scene, {}, kernels_scalar(), {&pixel, 1});
    const Cover& cover = pipeline.cover(pipeline.bins().index_of(pixel));
    TraceRecorder recorder;
    const Probe probe(&recorder);

    auto result = sky_values(pipeline.layout(), scene.light);
    if (!cover.fragments.empty()) {
        const Geometry& geometry = pipeline.geometry();
        const std::uint32_t id = cover.triangles[cover.fragments[0].triangle].id;
        probe.stage("geometry");
        if (geometry.owner(id) != Geometry::terrain) probe("mesh", geometry.owner(id));
        probe("triangle", geometry.index_in_owner(id));
        pipeline.shade(
            cover.fragments,
            [&](std::span<const Fragment> /*fragments*/, const Shaded& shaded) {
                for (std::size_t c = 0; c < result.size(); ++c) result[c] = shaded.low[c][0];
            },
            &recorder);
    }

    probe.stage("result");
    for (const FrameLayer& layer : pipeline.layout().layers()) {
        const std::size_t count = layer.channels.size();
        const std::string_view space = count < 3        ? ""
                                       : layer.is_rgb() ? space_name<Colour>
                                                        : space_name<World>;
        recorder.record(layer.name, std::span(result).subspan(layer.first, count), space);
    }
    return std::move(recorder.trace);
}

}  // namespace gt
