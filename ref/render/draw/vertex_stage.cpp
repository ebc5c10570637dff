#include "render/draw/vertex_stage.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "core/parallel.hpp"
#include "render/draw/recorded.hpp"
#include "render/draw/survey.hpp"
#include "scene/api_rules.hpp"
#include "scene/scene_values.hpp"

namespace gt {
namespace {

using shader::Wanted;

/// A few vertices beside the camera may move far. With more, rasterizing all that might be covered takes too
/// long, and leaves nothing decided.
constexpr double farthest_reach_pixels = 16;
constexpr std::size_t most_far_reaching = 256;

VertexValue between(double low, double high) {
    return std::isfinite(high - low) ? VertexValue{0.5 * (low + high), 0.5 * (high - low)}
                                     : VertexValue{0, 1e100};
}

}  // namespace

VertexStage::VertexStage(const DrawContext& context, const Draw& draw, const ShaderPass& pass,
                         const Bindings& bindings)
    : context_(context), draw_(draw), pass_(pass) {
    std::vector<Wanted> fed;
    for (const VaryingDeclaration& input : pass.pixel->inputs) {
        first_columns_.push_back(columns_);
        columns_ += input.span.count;
        const VaryingDeclaration* output =
            pass.vertex && (input.used || context.traced) ? feeding_output(*pass.vertex, input) : nullptr;
        if (output != nullptr)
            fed.push_back(
                {Wanted::Kind::output, static_cast<std::size_t>(output - pass.vertex->outputs.data())});
    }
    if (!pass.vertex) return;
    if (context.scene->camera.orthographic) depth_range_ = orthographic_depth_range(*context.scene);
    const std::vector<Wanted> position{{Wanted::Kind::position}};
    position_.emplace(context, *pass.vertex, bindings, shader::LowerOptions{position});
    if (context.bounds)
        position_bounds_.emplace(context, *pass.vertex, bindings, shader::LowerOptions{position, true});
    varyings_.emplace(context, *pass.vertex, bindings, shader::LowerOptions{fed, context.bounds});
}

Stage::Worker& VertexStage::load(const Stage& stage, std::span<const std::uint32_t> vertices) const {
    Stage::Worker& worker = stage.worker();
    worker.work.pixels = worker.work.lanes = whole_groups(vertices.size());
    for (std::size_t k = 0; k < worker.work.inputs.size(); ++k) {
        const shader::Input& input = stage.program().inputs[k];
        shader::InputRows& rows = worker.work.inputs[k];
        const VaryingDeclaration* declared =
            input.kind == shader::Input::Kind::varying ? &pass_.vertex->inputs[input.declaration] : nullptr;
        const InputBinding* binding = declared != nullptr ? &pass_.binding_of(*declared) : nullptr;
        for (std::size_t lane = 0; lane < worker.work.lanes; ++lane) {
            const std::uint32_t vertex = vertices[std::min(lane, vertices.size() - 1)];
            const double value = binding != nullptr
                                     ? draw_.input(*context_.scene, *binding, vertex)[input.component % 4]
                                 : input.kind == shader::Input::Kind::vertex_index ? vertex
                                                                                   : 0;
            const bool exact = binding == nullptr || declared->type != ScalarType::real ||
                               static_cast<float>(value) == value;
            rows.value[lane] = value;
            rows.error[lane] = rows.apart[lane] =
                exact ? 0 : 2 * float_unit * (binding->source == InputSource::view ? 4 : abs(value));
            rows.shift_x[lane] = rows.shift_y[lane] = 0;
        }
    }
    return worker;
}

void VertexStage::fill_table(std::span<const std::uint32_t> vertices, std::vector<VertexValue>& table) const {
    table.assign(vertices.size() * columns_, {});
    const std::size_t most = shader::most_pixels(context_.bounds);
    for (std::size_t first = 0; first < vertices.size(); first += most) {
        const std::span<const std::uint32_t> batch =
            vertices.subspan(first, std::min(most, vertices.size() - first));
        Stage::Worker* worker = varyings_ ? &load(*varyings_, batch) : nullptr;
        if (worker != nullptr && context_.survey != nullptr)
            context_.survey->add_vertices(*varyings_, batch.size());
        const shader::ResultRows* result = worker != nullptr ? worker->run().results.data() : nullptr;
        for (std::size_t d = 0; d < pass_.pixel->inputs.size(); ++d) {
            const VaryingDeclaration& input = pass_.pixel->inputs[d];
            if (!input.used && !context_.traced) continue;
            const VaryingDeclaration* output = varyings_ ? feeding_output(*pass_.vertex, input) : nullptr;
            const std::size_t fed = output != nullptr ? output->span.count : 0;
            const InputBinding binding = varyings_ ? InputBinding{} : pass_.binding_of(input);
            for (std::size_t lane = 0; lane < batch.size(); ++lane) {
                const std::array<double, 4> given = draw_.input(*context_.scene, binding, batch[lane]);
                VertexValue* const row = &table[(first + lane) * columns_ + first_columns_[d]];
                for (std::size_t c = 0; c < input.span.count; ++c) {
                    row[c] = c >= fed          ? VertexValue{given[c % 4],
                                                    binding.source == InputSource::view ? 8 * float_unit : 0}
                             : context_.bounds ? between(result[c].low[lane], result[c].high[lane])
                                               : VertexValue{result[c].low[lane]};
                }
            }
            result += fed;
        }
    }
}

/// Undoes projection_matrix, so that the vertex meets those that the camera places.
ClipVertex VertexStage::to_clip_vertex(const Projection& projection,
                                       const std::array<VertexValue, 4>& position) const {
    const Camera& camera = projection.camera();
    const auto& [x, y, z, w] = position;
    const ApiRules rules = rules_of(pass_.vertex->api);
    const double window_z = rules.clip_z_from_minus_w ? 0.5 * (z.value + w.value) : z.value;
    ClipVertex clip{0.5 * camera.width * (w.value + x.value),
                    0.5 * camera.height * (w.value + (rules.clip_y_runs_down() ? y.value : -y.value)),
                    w.value, camera.near_plane + window_z * depth_range_};
    clip.nearness = camera.orthographic ? -(camera.near_plane * w.value + window_z * depth_range_)
                                        : (w.value - window_z) / camera.near_plane;
    if (!projection.has_tolerances()) return clip;

    // On screen, x / w is within 1, so an error in w moves the vertex no more than one in x does.
    const double pixels = 0.5 * max(camera.width * (x.error + w.error), camera.height * (y.error + w.error));
    // An orthographic depth comes back from z by a product and two sums, at the size of the whole range.
    const double in_depth = camera.orthographic ? (z.error + 4 * float_unit) * depth_range_ : w.error;
    clip.error = max(pixels / projection.pixels_per_unit(), in_depth) +
                 projection.float_error(projection.unproject(clip));
    clip.nearness_error = (z.error + w.error) * (camera.orthographic ? depth_range_ : 1 / camera.near_plane);
    return clip;
}

std::shared_ptr<const PlacedVertices> VertexStage::place(const Projection& projection, bool& lost) const {
    if (!position_)
        return std::make_shared<PlacedVertices>(
            place_recorded(*draw_.clip, *context_.scene->target, projection));
    auto placed = std::make_shared<PlacedVertices>(draw_.vertex_count());
    constexpr std::size_t most = shader::most_pixels(true);
    std::atomic<std::size_t> far_reaching = 0;
    for_each_index(static_cast<int>((placed->size() + most - 1) / most), [&](int job) {
        std::array<std::uint32_t, most> numbers{};
        std::iota(numbers.begin(), numbers.end(), job * most);
        const auto batch = std::span(numbers).first(std::min(most, placed->size() - numbers[0]));
        const shader::Outcome& exact = load(*position_, batch).run();
        Stage::Worker* worker = position_bounds_ ? &load(*position_bounds_, batch) : nullptr;
        if (worker != nullptr && context_.survey != nullptr)
            context_.survey->add_vertices(*position_bounds_, batch.size());
        const shader::Outcome* bounds = worker != nullptr ? &worker->run() : nullptr;
        for (std::size_t lane = 0; lane < batch.size(); ++lane) {
            std::array<VertexValue, 4> position;
            for (std::size_t c = 0; c < 4; ++c) {
                const double value = exact.results[c].low[lane];
                position[c] = {value, bounds == nullptr ? 0
                                                        : max(bounds->results[c].high[lane] - value,
                                                              value - bounds->results[c].low[lane])};
            }
            const ClipVertex& clip = (*placed)[batch[lane]] = to_clip_vertex(projection, position);
            const bool on_screen = clip.x > 0 && clip.y > 0 && clip.x < clip.w * projection.camera().width &&
                                   clip.y < clip.w * projection.camera().height;
            if (!std::isfinite(clip.error)) far_reaching += most_far_reaching + 1;
            if (on_screen && clip.error * projection.pixels_per_unit() > farthest_reach_pixels * clip.w)
                ++far_reaching;
        }
    });
    if (far_reaching <= most_far_reaching) return placed;
    lost = true;
    return std::make_shared<PlacedVertices>();
}

}  // namespace gt
