#include "render/draw/recorded.hpp"
#include "render/pipeline.hpp"

namespace gt {
namespace {

class TraceRecorder final : public Recorder {
public:
    void stage(std::string_view name) override { next_ = {std::string(name)}; }
    void locate(std::string_view file, int line, std::string_view kind) override {
        next_.file = file;
        next_.line = line;
        next_.kind = kind;
    }
    void record(std::string_view name, std::span<const double> values, std::string_view space) override {
        TraceValue& value = trace.emplace_back(next_);
        value.name = name;
        value.values.assign(values.begin(), values.end());
        value.space = space;
    }

    std::vector<TraceValue> trace;

private:
    TraceValue next_;
};

/// Gives a material graph's values their nodes, and leaves out the lines that only serve them.
void speak_in_nodes(const ShaderModule& module, std::vector<TraceValue>& trace) {
    if (module.sources.empty() || module.sources[0].nodes.empty()) return;
    const SourceFile& source = module.sources[0];
    std::erase_if(trace, [&](const TraceValue& value) {
        if (value.file != source.name) return false;
        const auto line = source.nodes.find(value.line);
        if (line == source.nodes.end()) return true;
        // The arguments of a call are variables of that line too.
        return value.kind != "texture" && !line->second.variable.empty() &&
               line->second.variable != value.name;
    });
    for (TraceValue& value : trace) {
        if (value.file != source.name) continue;
        const NodeLine& line = source.nodes.at(value.line);
        value.stage = line.stage;
        value.node = line.node;
        value.title = line.title;
    }
}

}  // namespace

std::vector<TraceValue> trace_pixel(const Scene& scene, Pixel pixel) {
    Pipeline<double> pipeline(scene, {}, {.simd = false, .pixels = {&pixel, 1}}, {.traced = true});
    const Cover& cover = pipeline.cover(pipeline.bins().index_of(pixel));
    TraceRecorder recorder;
    const Probe probe(&recorder);

    const Backdrop sky(pipeline.layout(), scene);
    std::vector<double> result(sky.channels());
    for (std::size_t c = 0; c < result.size() && !cover.sky.empty(); ++c) result[c] = sky.at(c, cover.sky[0]);
    if (!cover.fragments.empty()) {
        const Geometry& geometry = pipeline.geometry();
        const std::uint32_t id = cover.triangles[cover.fragments[0].triangle].id;
        probe.stage("geometry");
        if (geometry.owner(id) != Geometry::terrain) probe("mesh", geometry.owner(id));
        probe("triangle", geometry.index_in_owner(id));
        pipeline.trace_earlier_passes(geometry.owner(id), pixel, recorder);
        pipeline.shade(
            cover.fragments,
            [&](std::span<const Fragment> /*fragments*/, const Shaded& shaded) {
                for (std::size_t c = 0; c < result.size(); ++c) result[c] = shaded.low[c][0];
            },
            &recorder);
        for (const ShaderPass& last : geometry.draw(geometry.owner(id)).last_pass)
            speak_in_nodes(*last.pixel, recorder.trace);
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
