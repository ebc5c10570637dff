#include "render/probe_channels.hpp"

#include <algorithm>
#include <mutex>

#include "core/lists.hpp"
#include "render/pipeline.hpp"
#include "render/tiles.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

/// Keeps the last value that a pixel gives each wanted name.
class NamedValues final : public Recorder {
public:
    explicit NamedValues(const std::vector<std::string>& names) : values(names.size()), names_(names) {}

    void stage(std::string_view /*name*/) override {}
    void record(std::string_view name, std::span<const double> numbers, std::string_view /*space*/) override {
        for (std::size_t i = 0; i < names_.size(); ++i) {
            if (std::string_view(names_[i]).substr(0, names_[i].rfind(":0")) == name)
                values[i].assign(numbers.begin(), numbers.end());
        }
    }

    std::vector<std::vector<double>> values;

private:
    const std::vector<std::string>& names_;
};

void add_built_in_probes(const Scene& scene, const RenderOptions& options, Image& frame) {
    // How many numbers a name holds is known only once a pixel gives it.
    std::vector<std::vector<Plane>> planes(options.probes.size());
    std::mutex writing;
    const auto keep = [&](const NamedValues& pixel, std::size_t at) {
        const std::scoped_lock lock(writing);
        for (std::size_t name = 0; name < planes.size(); ++name) {
            const std::vector<double>& values = pixel.values[name];
            while (planes[name].size() < values.size()) planes[name].emplace_back(frame.pixels(), 0.0F);
            for (std::size_t i = 0; i < values.size(); ++i)
                planes[name][i][at] = static_cast<float>(values[i]);
        }
    };

    Pipeline<double> pipeline(scene, {}, {.simd = false, .pixels = options.pixels});
    for_each_tile(pipeline.bins(), options, [&](std::size_t tile, std::span<const std::size_t> places) {
        NamedValues pixel(options.probes);
        const Cover& cover = pipeline.cover(tile);
        for (const Fragment& fragment : cover.fragments) {
            const int owner = pipeline.geometry().owner(cover.triangles[fragment.triangle].id);
            if (pipeline.geometry().draw(owner).kernel.outputs.empty()) continue;
            for (std::vector<double>& values : pixel.values) values.clear();
            pipeline.shade(
                {&fragment, 1}, [](auto, const auto&) {}, &pixel);
            if (places.empty()) keep(pixel, frame.index(fragment.x, fragment.y));
            for (const std::size_t i : places) {
                if (options.pixels[i].x == fragment.x && options.pixels[i].y == fragment.y) keep(pixel, i);
            }
        }
    });

    for (std::size_t name = 0; name < planes.size(); ++name) {
        if (options.probes[name] == "weight" && contains(kernel_probes(scene), "weight"))
            planes[name].resize(max_layers, Plane(frame.pixels(), 0.0F));  // Even if all is sky.
        for (std::size_t i = 0; i < planes[name].size(); ++i) {
            frame.channels.push_back(
                {options.probes[name] + "." + std::to_string(i), std::move(planes[name][i])});
        }
    }
}

/// The scene with the last pass of each shader taken off. Nothing if no shader has another.
std::optional<Scene> without_last_passes(const Scene& scene) {
    std::optional<Scene> shorter;
    for (const Draw& draw : draws_of(scene)) {
        if (draw.passes.size() > 1)
            passes_of(shorter ? *shorter : shorter.emplace(scene), draw.owner).pop_back();
    }
    return shorter;
}

}  // namespace

void add_probe_channels(const Scene& scene, RenderOptions options, Image& frame) {
    const auto is_drawn = [&](const std::string& name) { return frame.find(name + ".0") != nullptr; };
    std::erase_if(options.probes, is_drawn);
    if (options.probes.empty()) return;
    options.hash = false;
    const bool has_no_line =
        std::ranges::all_of(options.probes, [](const std::string& name) { return name.ends_with(":0"); });
    if (const std::optional<Scene> earlier = has_no_line ? std::nullopt : without_last_passes(scene)) {
        Image probed = render(*earlier, options).frame;
        const std::size_t own = frame_layout(*earlier, options.weights).channels().size();
        std::ranges::move(std::span(probed.channels).subspan(own), std::back_inserter(frame.channels));
    } else {
        add_built_in_probes(scene, options, frame);
    }
}

}  // namespace gt
