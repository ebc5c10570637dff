#include "exchange/import/draw_vertices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>

#include "core/limits.hpp"
#include "exchange/import/vertex_program.hpp"
#include "load/shader/read_draws.hpp"
#include "scene/api_rules.hpp"

namespace gt {
namespace {

/// We look for zeros and rubbish, and not for rounding: a value is borne out within this share of its
/// attribute's size.
constexpr double gross_error = 0.01;

/// Our own vertices stand in for the device's only where it must give them to this share of their size.
constexpr double near_enough = 1e-4;

/// Each triangle's places in the list of indices, with its winding kept and its provoking vertex last or
/// first.
void assemble_triangles(const std::string& topology, std::span<const std::uint32_t> indices,
                        std::uint32_t count, bool last_provokes,
                        const std::function<void(std::array<std::uint32_t, 3>)>& visit) {
    const bool list = topology == "list";
    const bool fan = topology == "fan";
    for (std::uint32_t c = 0, start = 0; c < count; ++c) {
        if (!indices.empty() && indices[c] == restart_index) start = c + 1;
        if (c < start + 2 || (list && (c - start) % 3 != 2)) continue;
        const std::uint32_t a = c - 2;
        const std::uint32_t b = c - 1;
        if (fan) {
            visit(last_provokes ? std::array{start, b, c} : std::array{b, c, start});
        } else if (!list && (a - start) % 2 == 1) {
            visit(last_provokes ? std::array{b, a, c} : std::array{a, c, b});
        } else {
            visit({a, b, c});
        }
    }
}

class VertexReader {
public:
    VertexReader(const Json& draw, const ShaderModule& pixel, DumpedShaders& shaders)
        : draw_(draw), given_(draw.at("vertices").at("outputs")), pixel_(pixel), shaders_(shaders) {
        for (const Json& attribute : draw.at("attributes")) {
            const int size = std::clamp(attribute.at("size").get<int>(), 1, 4);
            attributes_.push_back({attribute.at("name"), attribute.value("location", -1), size,
                                   static_cast<int>(out_.columns)});
            out_.columns += static_cast<std::size_t>(size);
        }
    }

    DumpedVertices read(const Tolerances& device) {
        std::string doubt = given_.value("doubt", "");
        try {
            if (given_.contains("rows")) read_renderdocs();
        } catch (const InputError& error) {
            doubt = error.what();
            out_.words.clear();
        }
        try {
            const VertexProgram program(draw_.at("vertices").at("inputs"), shaders_);
            find_outputs(*program.pass().pixel);
            if (out_.words.empty()) lay_out_our_own();
            std::vector<std::size_t> some;
            const std::size_t step = doubt.empty() ? vertices_.size() / 64 + 1 : 1;
            for (std::size_t i = 0; i < vertices_.size(); i += step) some.push_back(i);
            if (!compare(program, some, device, false) || !given_.contains("rows")) {
                if (doubt.empty()) doubt = "RenderDoc's vertices are not what the vertex shader gives";
                some.resize(vertices_.size());
                std::iota(some.begin(), some.end(), 0);
                compare(program, some, device, true);
            }
        } catch (const InputError& error) {
            if (!doubt.empty())
                refuse(fmt::format("{}, and we cannot run its vertex stage instead: {}", doubt,
                                   first_line_of(error)));
        }
        if (!mended_.empty())
            out_.mended = fmt::format("{}, so the reference computed {}", doubt, fmt::join(mended_, ", "));
        return std::move(out_);
    }

private:
    /// A run of columns that the position or an input of the pixel stage needs.
    struct Needed {
        std::string name;
        std::size_t first = 0, count = 4;
        bool whole = false;
    };

    [[noreturn]] void refuse(const std::string& why) const { throw DrawRefusal(draw_.at("draw"), {why}); }

    /// Numbers the vertices of one instance as its triangles come to them.
    void add_instance(const Json& source, std::span<const std::uint32_t> indices, std::uint32_t instance,
                      std::uint32_t count) {
        if (!indices.empty() && indices.size() < count) throw InputError("RenderDoc gives too few indices");
        if (std::ssize(out_.corners) + count > 3 * limits::mesh_triangles)
            refuse(fmt::format("it has more than {} triangles", limits::mesh_triangles));
        const bool last = draw_.at("vertices").at("last_provokes");
        const int turn = last == rules_of(pixel_.api).last_vertex_provokes ? 0 : last ? 2 : 1;
        std::unordered_map<std::uint32_t, std::uint32_t> numbers;
        assemble_triangles(source.at("topology"), indices, count, last,
                           [&](std::array<std::uint32_t, 3> places) {
                               std::rotate(places.begin(), places.begin() + turn, places.end());
                               for (const std::uint32_t place : places) {
                                   const auto [known, is_new] =
                                       numbers.try_emplace(indices.empty() ? place : indices[place],
                                                           static_cast<std::uint32_t>(vertices_.size()));
                                   if (is_new) vertices_.push_back({instance, place});
                                   out_.corners.push_back(known->second);
                               }
                           });
    }

    std::vector<std::uint32_t> indices_of(const Json& source) const {
        return source.contains("indices") ? shaders_.frame().words(source.at("indices"))
                                          : std::vector<std::uint32_t>{};
    }

    void read_renderdocs() {
        const std::vector<std::uint32_t> rows = shaders_.frame().words(given_.at("rows"));
        const std::vector<std::uint32_t> indices = indices_of(given_);
        const auto instances = given_.at("instances").get<std::vector<std::array<std::uint32_t, 2>>>();
        for (std::uint32_t i = 0; i < instances.size(); ++i)
            add_instance(given_, indices, i, instances[i][1]);
        std::vector<std::int64_t> words{0, 1, 2, 3};
        for (std::size_t k = 0; k < attributes_.size(); ++k) {
            for (int c = 0; c < attributes_[k].size; ++c)
                words.push_back(draw_.at("attributes").at(k).at("word").get<std::int64_t>() + c);
        }
        const std::int64_t stride = given_.at("stride").get<int>();
        const std::int64_t base = indices.empty() ? 0 : given_.at("base").get<int>();
        for (const auto& [instance, place] : vertices_) {
            const std::int64_t row =
                instances[instance][0] + stride * (base + (indices.empty() ? place : indices[place]));
            for (const std::int64_t word : words) {
                if (row + word < 0 || row + word >= std::ssize(rows))
                    throw InputError("RenderDoc gives fewer vertices than the draw has");
                out_.words.push_back(rows[static_cast<std::size_t>(row + word)]);
            }
        }
    }

    void lay_out_our_own() {
        const Json& inputs = draw_.at("vertices").at("inputs");
        const std::vector<std::uint32_t> indices = indices_of(inputs);
        vertices_.clear();
        out_.corners.clear();
        for (std::uint32_t i = 0; i < inputs.at("instances"); ++i)
            add_instance(inputs, indices, i, inputs.at("count"));
        out_.words.assign(vertices_.size() * out_.columns, std::bit_cast<std::uint32_t>(std::nanf("")));
    }

    void find_outputs(const ShaderModule& vertex) {
        needed_ = {{"the positions"}};
        for (const VaryingDeclaration& input : pixel_.inputs) {
            const DrawAttribute* attribute = feeding_attribute(attributes_, input);
            const VaryingDeclaration* output = feeding_output(vertex, input);
            if (!input.used || attribute == nullptr || output == nullptr) continue;
            if (std::cmp_not_equal(output->span.count, attribute->size))
                throw InputError(fmt::format("RenderDoc gives {} another size", output->name));
            outputs_.push_back(static_cast<std::size_t>(output - vertex.outputs.data()));
            needed_.push_back({input.name, static_cast<std::size_t>(attribute->first), output->span.count,
                               output->type != ScalarType::real});
        }
    }

    /// Whether RenderDoc's values are within our bounds. With `mend`, an attribute that is not becomes ours.
    bool compare(const VertexProgram& program, const std::vector<std::size_t>& some, const Tolerances& device,
                 bool mend) {
        std::vector<DrawnVertex> chosen;
        for (const std::size_t i : some) chosen.push_back(vertices_[i]);
        const std::vector<Interval<double>> all = program.run(program.pass(), outputs_, chosen, device);
        bool agrees = true;
        std::size_t column = 0;
        for (const Needed& needed : needed_) {
            const auto each = [&](const auto& visit) {
                for (std::size_t i = 0; i < some.size(); ++i) {
                    for (std::size_t c = 0; c < needed.count; ++c) {
                        const Interval<double>& bounds = all.at(i * all.size() / some.size() + column + c);
                        if (std::isfinite(bounds.hi -
                                          bounds.lo))  // Else it is undefined, and may be anything.
                            visit(bounds, out_.words[some[i] * out_.columns + needed.first + c]);
                    }
                }
            };
            double size = 0;
            double width = 0;
            double error = 0;
            each([&](const Interval<double>& bounds, std::uint32_t word) {
                const double value =
                    needed.whole ? 1.0 * std::bit_cast<std::int32_t>(word) : std::bit_cast<float>(word);
                size = std::max({size, std::abs(bounds.lo), std::abs(bounds.hi)});
                width = std::max(width, bounds.hi - bounds.lo);
                error =
                    std::isnan(value) ? HUGE_VAL : std::max({error, bounds.lo - value, value - bounds.hi});
            });
            if (error > gross_error * size + 1e-30) {
                agrees = false;
                if (mend && width > near_enough * size)
                    throw InputError(fmt::format("devices differ too much in {}", needed.name));
                if (mend)
                    each([&](const Interval<double>& bounds, std::uint32_t& word) {
                        word = middle(bounds, needed);
                    });
                if (mend) mended_.push_back(needed.name);
            }
            column += needed.count;
        }
        return agrees;
    }

    static std::uint32_t middle(const Interval<double>& bounds, const Needed& needed) {
        return needed.whole ? static_cast<std::uint32_t>(std::llround(bounds.lo))
                            : std::bit_cast<std::uint32_t>(static_cast<float>((bounds.lo + bounds.hi) / 2));
    }

    const Json& draw_;
    const Json& given_;
    const ShaderModule& pixel_;
    DumpedShaders& shaders_;
    std::vector<DrawAttribute> attributes_;
    std::vector<DrawnVertex> vertices_;
    std::vector<Needed> needed_;
    std::vector<std::size_t> outputs_;  // Of the vertex stage, for those after the position.
    std::vector<std::string> mended_;
    DumpedVertices out_;
};

}  // namespace

std::array<double, 4> DumpedVertices::position(std::size_t vertex) const {
    const auto at = [&](std::size_t c) { return double{std::bit_cast<float>(words[vertex * columns + c])}; };
    return {at(0), at(1), at(2), at(3)};
}

DumpedVertices read_dumped_vertices(const Json& draw, const ShaderModule& pixel, DumpedShaders& shaders,
                                    const Tolerances& device) {
    return VertexReader(draw, pixel, shaders).read(device);
}

}  // namespace gt
