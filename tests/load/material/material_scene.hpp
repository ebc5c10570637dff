#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "load/load_scene.hpp"
#include "render/render.hpp"
#include "support/folders.hpp"
#include "support/refusal.hpp"
#include "unreal/writer/recipe.hpp"

namespace gt::test {

/// A project with one material, drawn from above on flat ground at z = 30, 8 m across, of 8 x 8 cells.
class MaterialScene : public testing::Test {
protected:
    /// Its centre is at x = 250, y = 450.
    Pixel pixel{2, 4};

    LoadedScene load(const std::string& more = "", const LoadOptions& options = {}) {
        m.save(folder / "Content");
        return parse_scene(R"(
space = "unreal"
camera = { size = [8, 8], top_down = true }
[terrain]
heightmap = { generate = "hills", size = 9 }
extent = 800
height_range = [30, 30]
[terrain.shader]
file = "Content/M_Test.uasset"
)" + more,
                           folder / "scene.toml", options);
    }

    Out number(double x) { return m.add("Constant", {{"R", x}}); }
    Out vector(double x, double y, double z) {
        return m.add("Constant3Vector", {{"Constant", unreal::Vector{x, y, z, 0}}});
    }

    /// Keeps a node alive, and notes what its trace must show.
    void expect(const Out& node, std::vector<double> value) {
        const Out length = m.add("Length", {{"Input", node}});
        sum_ = sum_.node < 0 ? length : m.add("Add", {{"A", sum_}, {"B", length}});
        m.fields["EmissiveColor"] = sum_;
        expected_.emplace_back(m.nodes[node.node].name, std::move(value));
    }

    void check_expected(const std::string& more = "") {
        const std::vector<TraceValue> trace = trace_pixel(load(more).scene, pixel);
        for (const auto& [name, value] : expected_) {
            const auto last =
                std::find_if(trace.rbegin(), trace.rend(),
                             [&node = name](const TraceValue& one) { return one.node == node; });
            ASSERT_NE(last, trace.rend()) << name;
            EXPECT_THAT(last->values, testing::Pointwise(testing::DoubleNear(1e-5), value)) << name;
        }
    }

    double drawn(const Scene& scene, const std::string& channel) const {
        return render(scene, {.pixels = {&pixel, 1}}).frame.find(channel)->values[0];
    }

    std::array<double, 2> bounds(const Scene& scene, const std::string& channel) const {
        const Bounds both = render_bounds(scene, {}, {.pixels = {&pixel, 1}});
        return {both.low.find(channel)->values[0], both.high.find(channel)->values[0]};
    }

    TempFolder folder;
    Draft m{"Material", "/Game/M_Test"};

private:
    Out sum_;
    std::vector<std::pair<std::string, std::vector<double>>> expected_;
};

inline auto has_note(const std::string& words) { return testing::Contains(testing::HasSubstr(words)); }
inline auto is_range(double low, double high) {
    return testing::ElementsAre(testing::DoubleNear(low, 1e-4), testing::DoubleNear(high, 1e-4));
}

}  // namespace gt::test
