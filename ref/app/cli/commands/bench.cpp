#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>

#include "app/cli/command.hpp"
#include "app/cli/device_input.hpp"
#include "app/cli/one_scene.hpp"
#include "app/report/bench_report.hpp"
#include "app/report/withdraw.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "image/picture.hpp"
#include "judge/check_scene.hpp"
#include "judge/compare/flip.hpp"
#include "load/variants.hpp"
#include "scene/draw.hpp"

namespace gt::cli {
namespace {

/// A channel that the frame lacks is outside everywhere.
std::int64_t count_outside(const Image& frame, const Image& first, Pixel corner, const Bounds& tile) {
    std::vector<bool> outside(tile.low.pixels());
    for (std::size_t c = 0; c < tile.low.channels.size(); ++c) {
        const std::string& name = tile.low.channels[c].name;
        const Channel* drawn = frame.find(name);
        if (drawn == nullptr && first.find(name) == nullptr)
            continue;  // A device gives recorded draws no position.
        for (int y = 0; y < tile.low.height; ++y) {
            for (int x = 0; x < tile.low.width; ++x) {
                const std::size_t i = tile.low.index(x, y);
                const ValueRange range{tile.low.channels[c].values[i], tile.high.channels[c].values[i]};
                if (drawn == nullptr || excess(*drawn, frame.index(corner.x + x, corner.y + y), range) > 0)
                    outside[i] = true;
            }
        }
    }
    return std::count(outside.begin(), outside.end(), true);
}

/// The instruction slots of the scene's longest pixel shader, among those whose bytecode has a count.
std::optional<int> most_slots(const Scene& scene) {
    std::optional<int> most;
    for (const ShaderPass* pass : user_passes(scene)) {
        if (const auto& counts = pass->pixel->counts) most = std::max(most.value_or(0), counts->slots);
    }
    return most;
}

bool is_software(std::string_view device) {
    return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "SwiftShader", "Basic Render"},
                               [&](const char* name) { return device.find(name) != std::string_view::npos; });
}

class BenchCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary(
            "Time shaders on this machine's OpenGL device, and say what each does to the picture");
        arguments.example("bench terrain.toml --shader old.frag --shader new.frag --max-ratio 1.05");
        arguments.example("bench terrain.toml --define LAYERS=4,8 --report bench");
        arguments.add("SCENE", scene_, "A scene file").required();
        arguments
            .add("--shader", request_.shaders,
                 "In place of the scene's; may be repeated. The first is the baseline")
            .value_name("FILE");
        arguments
            .add("--define", request_.defines,
                 "A macro, and a variant for each of its values; may be repeated")
            .value_name("NAME=A,B");
        arguments
            .add("--technique", request_.techniques, "A built-in technique as a variant; may be repeated")
            .value_name("NAME");
        arguments
            .add("--max-ratio", max_ratio_,
                 "Fail a variant that surely takes over this many times the first's time")
            .range(0, 1e6);
        arguments.add("--max-reads", max_reads_, "Fail a variant with more texture reads a pixel")
            .range(0, 1e9);
        arguments.add("--max-operations", max_operations_, "Fail a variant with more operations a pixel")
            .range(0, 1e9);
        arguments.add("--max-slots", max_slots_, "Fail bytecode that takes more instruction slots")
            .range(0, 1e9);
        arguments
            .add("--seconds", seconds_, "Stop timing after this long, if 16 rounds are done (default 10)")
            .range(0, 3600);
        arguments.flag("--counts-only", counts_only_, "Use no device: count, and compare the exact frames");
        arguments.add("--report", report_, "Write a page that plots cost against picture error")
            .value_name("DIR");
        arguments.add("--markdown", markdown_, "Write the table as Markdown").value_name("FILE");
    }

    void withdraw_results() const override {
        withdraw_summary(markdown_);
        withdraw_bench_page(report_);
    }

    Status run(Context& context) override {
        scene_ = one_scene(scene_);
        if (counts_only_ && max_ratio_)
            throw InputError("--max-ratio needs times; give it or --counts-only, not both");
        const LoadedScene own = context.load(scene_);
        refuse_stand_ins(own);
        const std::vector<SceneVariant> variants = load_variants(own, request_, context.load_options());
        for (const SceneVariant& variant : variants) context.note_news(variant.loaded);
        if (max_ratio_ && variants.size() < 2) {
            throw InputError(
                "--max-ratio needs two variants, and there is one; give the baseline first, as in --shader "
                "OLD "
                "--shader NEW");
        }
        const auto has_slots = [](const SceneVariant& variant) {
            return most_slots(variant.loaded.scene).has_value();
        };
        if (max_slots_ && !std::ranges::all_of(variants, has_slots))
            throw InputError(
                "--max-slots needs Direct3D 9 or DXBC bytecode: only Microsoft's compiler knows the slots of "
                "a source");
        result_.scene = variants[0].loaded.scene.name;
        for (const SceneVariant& variant : variants) {
            result_.entries.push_back({.name = variant.name,
                                       .file = to_utf8(variant.file),
                                       .defines = variant.defines,
                                       .slots = most_slots(variant.loaded.scene)});
            refuse_endless_loops(variant.loaded.scene);
            count(variant, result_.entries.back(), context.simd);
        }
        if (std::ranges::any_of(variants,
                                [](const SceneVariant& variant) { return variant.formula.has_value(); }))
            result_.notes.emplace_back(
                "a built-in material's counts leave out its lighting, pages and meshes");
        compare(variants, counts_only_ ? std::vector<Image>{} : time_and_capture(variants), context.simd);

        for (BenchEntry& entry : result_.entries) apply_limits(entry);
        context.say(bench_text(result_));
        if (!report_.empty()) write_bench_page(result_, report_);
        if (!report_.empty()) context.say("Report: " + to_utf8(report_ / "index.html"));
        if (!markdown_.empty()) write_text(markdown_, bench_markdown(result_));
        context.say_json(bench_json(result_));
        return status_of(bench_verdict(result_));
    }

private:
    void count(const SceneVariant& variant, BenchEntry& entry, bool simd) const {
        entry.cost = shader_cost(variant.counted(), {.simd = simd});
        if (entry.cost->operations.empty()) entry.cost.reset();
        if ((max_reads_ || max_operations_ || counts_only_) && !entry.cost)
            throw InputError(variant.name + ": there is nothing to count, since it draws no pixel");
    }

    std::vector<Image> time_and_capture(const std::vector<SceneVariant>& variants) {
        Gpu gpu(Llvmpipe::as_it_comes);
        result_.device = gpu.name();
        std::vector<PreparedScene> prepared;
        std::vector<std::function<double()>> runners;
        for (const SceneVariant& variant : variants) {
            runners.emplace_back([scene = prepared.emplace_back(
                                      gpu.prepare(variant.loaded.scene))]() mutable { return scene.time(); });

            for (const std::string& text : prepared.back().notes()) result_.notes.push_back(text);
        }
        progress("timing")(0);
        const auto start = std::chrono::steady_clock::now();
        const Race timed = race(runners, [&] {
            return std::chrono::steady_clock::now() - start > std::chrono::duration<double>(seconds_);
        });
        result_.rounds = timed.rounds;
        if (!timed.settled)
            result_.notes.emplace_back(
                "the ratios are not yet good to 2 %; give more --seconds, or a quieter machine");
        if (is_software(gpu.name()))
            result_.notes.emplace_back("this device is software, so its times do not predict a GPU's");

        std::vector<Image> captures;
        for (std::size_t i = 0; i < variants.size(); ++i) {
            result_.entries[i].timing = timed.timings[i];
            captures.push_back(prepared[i].read());
        }
        return captures;
    }

    /// Each frame against the first's bounds, and its picture against the first's. With no captures, the
    /// exact ones.
    void compare(const std::vector<SceneVariant>& variants, std::vector<Image> frames, bool simd) {
        const Scene& first = variants[0].formula ? *variants[0].formula : variants[0].loaded.scene;
        if (variants[0].formula && !variants[0].file.empty())
            result_.notes.emplace_back("the bounds are those of the built-in material");
        for (std::size_t i = frames.size(); i < variants.size(); ++i)
            frames.push_back(render(variants[i].loaded.scene, {.simd = simd}).frame);
        std::mutex adding;
        stream_bounds(first, profile_for_device(result_.device).tolerances,
                      {.simd = simd, .progress = progress("bounds")}, [&](Pixel corner, const Bounds& tile) {
                          for (std::size_t i = 0; i < frames.size(); ++i) {
                              const std::int64_t outside = count_outside(frames[i], frames[0], corner, tile);
                              const std::scoped_lock lock(adding);
                              result_.entries[i].outside += outside;
                          }
                      });
        for (std::size_t i = 0; i < frames.size(); ++i) {
            BenchEntry& entry = result_.entries[i];
            entry.picture = frame_picture(frames[i]);
            note_doubt(variants[i], frames[i], entry);
            Flip visible = flip(find_layer(result_.entries[0].picture, "lit"),
                                find_layer(entry.picture, "lit"), frames[i].width, {.simd = simd});
            entry.flip = visible.summary.mean;
            entry.flip_by_pixel = std::move(visible.errors);
        }
    }

    /// An empty frame is fast, and so may be one that is NaN.
    void note_doubt(const SceneVariant& variant, const Image& frame, BenchEntry& entry) {
        const Scene& scene = variant.loaded.scene;
        SubjectTally tally(subjects_of(scene, variant.loaded.replaced));
        // A device's frame of recorded draws does not say which draw a pixel is of.
        const Image exact = frame.find("object") == nullptr ? render(scene).frame : Image{};
        const Image& labelled = exact.channels.empty() ? frame : exact;
        tally.add(labelled);
        std::string doubt = tally.undrawn();
        if (doubt.empty()) doubt = why_not_finite(scene, labelled);
        if (max_ratio_ || max_reads_ || max_operations_) {
            entry.doubt = doubt;
        } else if (!doubt.empty()) {
            result_.notes.push_back(doubt);
        }
    }

    void apply_limits(BenchEntry& entry) const {
        if (max_ratio_ && entry.timing && &entry != result_.entries.data() &&
            entry.timing->ratio.low > *max_ratio_) {
            entry.over_limits.push_back(
                fmt::format("it takes {:.2f} times as long as the first, over --max-ratio {:g}",
                            entry.timing->ratio.median, *max_ratio_));
        }
        if (max_slots_ && entry.slots > *max_slots_)
            entry.over_limits.push_back(fmt::format("it is over --max-slots {:g}", *max_slots_));
        if (max_reads_ && entry.cost && entry.cost->mean_reads() > *max_reads_)
            entry.over_limits.push_back(fmt::format("{:.2f} texture reads a pixel, over --max-reads {:g}",
                                                    entry.cost->mean_reads(), *max_reads_));
        if (max_operations_ && entry.cost && entry.cost->mean_operations() > *max_operations_) {
            entry.over_limits.push_back(fmt::format("{:.1f} operations a pixel, over --max-operations {:g}",
                                                    entry.cost->mean_operations(), *max_operations_));
        }
    }

    std::filesystem::path scene_;
    VariantRequest request_;
    std::optional<double> max_ratio_, max_reads_, max_operations_, max_slots_;
    double seconds_ = 10;
    bool counts_only_ = false;
    std::filesystem::path report_, markdown_;
    BenchResult result_;
};

}  // namespace

std::unique_ptr<Command> bench_command() { return std::make_unique<BenchCommand>(); }

}  // namespace gt::cli
