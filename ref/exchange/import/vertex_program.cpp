#include "exchange/import/vertex_program.hpp"

#include <algorithm>
#include <bit>

#include "core/toml/document.hpp"
#include "load/shader/bind.hpp"
#include "render/draw/stage.hpp"

namespace gt {
namespace {

ShaderPass bound_vertex_stage(const Json& stage, DumpedShaders& shaders) {
    const DumpedStage dumped = shaders.of(stage, ShaderStage::vertex, "shader.");
    if (!dumped.refusals.empty()) throw InputError(dumped.refusals.front());
    const std::string place = "the vertex stage";
    const DocumentNode document = parse_document(dumped.tables, place);
    const Setting settings = Setting(document, place)["shader"];  // Only there do names keep their case.
    Assets assets(shaders.assets());
    const Scene no_terrain;
    TextureReader textures(assets, no_terrain);
    ShaderPass pass{.pixel = dumped.shader.pixel};
    const Binder binder{settings, dumped.shader, textures, pass};
    bind_uniforms(binder);
    bind_textures(binder);
    return pass;
}

}  // namespace

VertexProgram::VertexProgram(const Json& inputs, DumpedShaders& shaders) {
    if (inputs.contains("refusal")) throw InputError(inputs.at("refusal").get<std::string>());
    pass_ = bound_vertex_stage(inputs.at("shader"), shaders);
    count_ = inputs.at("count");
    instances_ = inputs.at("instances");
    first_vertex_ = inputs.at("first_vertex");
    first_instance_ = inputs.at("first_instance");
    if (inputs.contains("indices")) {
        indices_ = shaders.frame().words(inputs.at("indices"));
        base_ = inputs.at("base");
    }
    const bool by_location = inputs.at("shader").at("by_number");
    for (const VaryingDeclaration& input : pass_.pixel->inputs) {
        Stream& stream = streams_.emplace_back();
        const std::string key = by_location ? std::to_string(input.location) : input.name;
        if (!input.used || !inputs.at("inputs").contains(key)) {
            stream.values = {0, 0, 0, 1};
            continue;
        }
        const Json& given = inputs.at("inputs").at(key);
        stream.instances_a_row = given.at("instances_a_row");
        const bool real = given.at("type") == "float";
        const bool natural = given.at("type") == "uint" && input.type == ScalarType::real;
        for (const std::uint32_t word : shaders.frame().words(given.at("file"))) {
            stream.values.push_back(real      ? double{std::bit_cast<float>(word)}
                                    : natural ? 1.0 * word
                                              : 1.0 * std::bit_cast<std::int32_t>(word));
        }
    }
}

std::uint32_t VertexProgram::row_of(DrawnVertex vertex) const {
    return indices_.empty() ? vertex.place : static_cast<std::uint32_t>(indices_.at(vertex.place) + base_);
}

std::vector<DrawnVertex> VertexProgram::sample() const {
    constexpr std::uint64_t most = 64;
    const std::uint64_t all = std::uint64_t{count_} * instances_;
    const std::uint64_t taken = std::min(most, all);
    std::vector<DrawnVertex> vertices;
    for (std::uint64_t i = 0; i < taken; ++i) {
        const DrawnVertex vertex{static_cast<std::uint32_t>(i * all / taken / count_),
                                 static_cast<std::uint32_t>(i * all / taken % count_)};
        if (indices_.empty() || indices_.at(vertex.place) != restart_index) vertices.push_back(vertex);
    }
    return vertices;
}

std::vector<Interval<double>> VertexProgram::run(const ShaderPass& pass, std::span<const std::size_t> outputs,
                                                 std::span<const DrawnVertex> vertices,
                                                 const Tolerances& device) const {
    using Kind = shader::Input::Kind;
    shader::LowerOptions options{.wanted = {{.kind = shader::Wanted::Kind::position}}, .for_bounds = true};
    for (const std::size_t output : outputs) options.wanted.push_back({.index = output});
    const Scene no_terrain;
    const Stage stage({.scene = &no_terrain, .device = device, .isa = "scalar", .bounds = true}, *pass.pixel,
                      pass.bindings, options);
    const auto value_of = [&](const shader::Input& input, DrawnVertex vertex) {
        if (input.kind == Kind::vertex_index) return static_cast<double>(first_vertex_ + row_of(vertex));
        if (input.kind == Kind::instance_index) return static_cast<double>(first_instance_ + vertex.instance);
        const Stream& stream = streams_.at(input.declaration);
        const std::size_t row = stream.values.size() == 4     ? 0
                                : stream.instances_a_row == 0 ? row_of(vertex)
                                                              : vertex.instance / stream.instances_a_row;
        if (4 * row >= stream.values.size()) throw InputError("it reads past the end of a vertex buffer");
        return stream.values[4 * row + input.component % 4];
    };

    std::vector<Interval<double>> results;
    Stage::Worker& worker = stage.worker();
    for (std::size_t first = 0; first < vertices.size(); first += shader::most_pixels(true)) {
        const auto batch =
            vertices.subspan(first, std::min(shader::most_pixels(true), vertices.size() - first));
        worker.work.pixels = worker.work.lanes = whole_groups(batch.size());
        for (std::size_t k = 0; k < stage.program().inputs.size(); ++k) {
            shader::InputRows& rows = worker.work.inputs[k] = {};
            for (std::size_t lane = 0; lane < worker.work.lanes; ++lane)
                rows.value[lane] =
                    value_of(stage.program().inputs[k], batch[std::min(lane, batch.size() - 1)]);
        }
        const shader::Outcome& outcome = worker.run();
        for (std::size_t lane = 0; lane < batch.size(); ++lane) {
            for (const shader::ResultRows& result : outcome.results)
                results.emplace_back(result.low[lane], result.high[lane]);
        }
    }
    return results;
}

}  // namespace gt
