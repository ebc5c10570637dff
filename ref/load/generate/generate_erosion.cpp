#include "load/generate/generate_erosion.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <ranges>

#include "core/math/pcg3d.hpp"
#include "load/generate/generate_pattern.hpp"

namespace gt {
namespace {

/// The share of the map that must drain through a point to halve its slope.
constexpr float river_area = 0.003F;

/// Where each cell's water goes, and how far that is in cells. The last row and pits drain to themselves.
struct Drainage {
    std::vector<int> receiver;
    std::vector<float> distance;
};

Drainage find_drainage(const Field& land, std::uint32_t seed) {
    const int side = land.width;
    static constexpr std::array<Vec2<int>, 8> steps{
        {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
    constexpr float diagonal = std::numbers::sqrt2_v<float>;
    const auto neighbour = [side](int x, int y, int i) {
        return std::max(y + steps[i].y, 0) * side + std::clamp(x + steps[i].x, 0, side - 1);
    };
    Drainage drainage{std::vector<int>(land.values.size()), std::vector<float>(land.values.size())};
    for_each_index(side, [&](int y) {
        for (int x = 0; x < side; ++x) {
            const int cell = y * side + x;
            drainage.receiver[cell] = cell;
            if (y == side - 1) continue;
            // A random liking for each direction keeps rivers from running along the grid.
            std::uint32_t dice = pcg3d({static_cast<std::uint32_t>(cell), seed, 0})[0];
            // Positive floats order as their bits do, so the best pull can carry its direction in the lowest
            // three.
            std::int32_t best = 0;
            for (int i = 0; i < 8; ++i, dice >>= 4U) {
                const float drop = land.values[cell] - land.values[neighbour(x, y, i)];
                const float pull = drop * static_cast<float>(10 + (dice & 15U)) * (i < 4 ? 1 : diagonal / 2);
                best = std::max(best, (std::bit_cast<std::int32_t>(pull) & ~7) | i);
            }
            if (best < 8) continue;
            drainage.receiver[cell] = neighbour(x, y, best % 8);
            drainage.distance[cell] = best % 8 < 4 ? 1 : diagonal;
        }
    });
    return drainage;
}

/// Every cell before the one that it drains to.
std::vector<int> downstream_order(const std::vector<int>& receiver) {
    const int count = static_cast<int>(receiver.size());
    std::vector<std::uint8_t> donors(count, 0);
    for (int cell = 0; cell < count; ++cell) donors[receiver[cell]] += receiver[cell] != cell ? 1 : 0;
    std::vector<int> order;
    order.reserve(count);
    for (int cell = 0; cell < count; ++cell) {
        if (donors[cell] == 0) order.push_back(cell);
    }
    for (std::size_t i = 0; i < order.size(); ++i) {
        const int next = receiver[order[i]];
        if (next != order[i] && --donors[next] == 0) order.push_back(next);
    }
    return order;
}

/// Moves the land part of the way to the heights that its present rivers would give.
void settle_land(Field& land, const Field& steepness, std::uint32_t seed) {
    const auto [receiver, distance] = find_drainage(land, seed);
    const std::vector<int> order = downstream_order(receiver);
    const float cell_size = 1.0F / static_cast<float>(land.width - 1);
    std::vector<float> area(order.size(), cell_size * cell_size);
    for (const int cell : order) area[receiver[cell]] += receiver[cell] != cell ? area[cell] : 0;

    std::vector<float> steady = land.values;
    for (const int cell : std::views::reverse(order)) {
        const float slope = steepness.values[cell] / (1 + std::sqrt(area[cell] / river_area));
        steady[cell] = steady[receiver[cell]] + slope * distance[cell] * cell_size;
    }
    for (std::size_t i = 0; i < steady.size(); ++i) land.values[i] += 0.4F * (steady[i] - land.values[i]);
}

Field on_grid(const Field& field, int side) {
    const double step = (field.width - 1.0) / (side - 1);
    return make_field(side, side, [&](int x, int y) { return read_clamped(field, x * step, y * step); });
}

}  // namespace

Field eroded_land(const Field& steepness, std::uint32_t seed) {
    // Valleys are found on a coarse grid, where water crosses the map in few steps, and then refined.
    int side = std::min(steepness.width, 33);
    Field land = make_field(side, side, [&](int x, int y) {
        const double valley =
            side * (0.5 + 0.14 * sin_degrees(360 * (1.0 * y / side + hashed(0, 0, seed).y)));
        return 0.001 * (2 * (side - 1 - y) + abs(x - valley) + 0.9 * hashed(x, y, seed).x);
    });
    for (int rounds = 48;; rounds = std::max(rounds / 2, 2)) {
        const Field local = on_grid(steepness, side);
        for (int round = 0; round < rounds; ++round) settle_land(land, local, seed + side);
        if (side == steepness.width) return stretched(std::move(land));
        side = std::min(2 * side - 1, steepness.width);
        land = on_grid(land, side);
    }
}

}  // namespace gt
