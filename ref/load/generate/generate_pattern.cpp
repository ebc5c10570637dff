#include "load/generate/generate_pattern.hpp"

#include <algorithm>

#include "core/math/pcg3d.hpp"

namespace gt {
namespace {

float quintic(float f) { return f * f * f * (f * (6 * f - 15) + 10); }

std::vector<Vec3d> hashed_lattice(int columns, int rows, std::uint32_t seed) {
    std::vector<Vec3d> lattice;
    lattice.reserve(static_cast<std::size_t>(columns) * rows);
    for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < columns; ++x) lattice.push_back(hashed(x, y, seed));
    }
    return lattice;
}

struct LatticeStep {
    int cell;
    float offset;
    float weight;
};

/// Each octave has its own `phase`, so that the lattices' zeros do not line up.
std::vector<LatticeStep> lattice_steps(int side, int cells, double phase) {
    std::vector<LatticeStep> steps;
    for (int i = 0; i < side; ++i) {
        const double position = (i + 0.5) * cells / side + phase;
        const auto offset = static_cast<float>(position - floor(position));
        steps.push_back({static_cast<int>(position) % cells, offset, quintic(offset)});
    }
    return steps;
}

void add_octave(Field& sum, int columns, int rows, float amplitude, bool ridged, std::uint32_t seed) {
    const std::vector<Vec3d> lattice = hashed_lattice(columns, rows, seed);
    const std::vector<LatticeStep> across = lattice_steps(sum.width, columns, lattice[0].z);
    const std::vector<LatticeStep> down = lattice_steps(sum.height, rows, lattice.back().z);
    // Along one row of texels, each lattice column contributes a line: its value there, and its slope.
    std::vector<Vec2<float>> lines(columns + 1);
    for (int y = 0; y < sum.height; ++y) {
        const LatticeStep& row = down[y];
        for (int i = 0; i < columns; ++i) {
            const Vec3d& above = lattice[row.cell * columns + i];
            const Vec3d& below = lattice[(row.cell + 1) % rows * columns + i];
            lines[i] = {static_cast<float>(mix<double>((2 * above.y - 1) * row.offset,
                                                       (2 * below.y - 1) * (row.offset - 1), row.weight)),
                        static_cast<float>(2 * mix<double>(above.x, below.x, row.weight) - 1)};
        }
        lines[columns] = lines[0];
        float* out = &sum(0, y);
        for (const auto& [cell, offset, weight] : across) {
            const float left = lines[cell].x + lines[cell].y * offset;
            const float right = lines[cell + 1].x + lines[cell + 1].y * (offset - 1);
            const float value = left + weight * (right - left);
            *out++ += amplitude * (ridged ? -std::fabs(value) : value);
        }
    }
}

}  // namespace

Vec3d hashed(int x, int y, std::uint32_t seed) {
    const auto bits = pcg3d({static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y), seed});
    return {bits[0] * 0x1p-32, bits[1] * 0x1p-32, bits[2] * 0x1p-32};
}

Field fractal_field(int side, const Fractal& fractal, std::uint32_t seed) {
    Field sum(side, side);
    float amplitude = 1;
    for (int octave = 0; octave < fractal.octaves; ++octave) {
        const int columns = fractal.columns << octave;
        const int rows = fractal.rows << octave;
        if (octave > 0 && 3 * std::max(columns, rows) > side) break;
        add_octave(sum, columns, rows, amplitude, fractal.ridged, seed * 16 + octave);
        amplitude *= static_cast<float>(fractal.gain);
    }
    return stretched(std::move(sum));
}

Field warped(const Field& field, double reach, int cells, std::uint32_t seed) {
    const Field across = fractal_field(field.width, {cells, cells, 3}, seed * 2);
    const Field down = fractal_field(field.width, {cells, cells, 3}, seed * 2 + 1);
    const double texels = 2 * reach * field.width;
    return make_field(field.width, field.width, [&](int x, int y) {
        return read_wrapped(field, x + (across(x, y) - 0.5) * texels, y + (down(x, y) - 0.5) * texels);
    });
}

Cells cell_fields(int side, int columns, int rows, double wander, std::uint32_t seed) {
    // The lattice is repeated for three cells on each side, which spares the search any wrapping.
    constexpr int margin = 3;
    const int stride = columns + 2 * margin;
    std::vector<Vec3d> points;
    std::vector<Vec3d> tilts;
    for (int j = -margin; j < rows + margin; ++j) {
        for (int i = -margin; i < columns + margin; ++i) {
            const int x = (i + margin * columns) % columns;
            const int y = (j + margin * rows) % rows;
            points.push_back(hashed(x, y, seed) + Vec3d{1.0 * (i + margin), 1.0 * (j + margin), 0});
            tilts.push_back(hashed(x, y, ~seed) * 2.0 - Vec3d{1, 1, 1});
        }
    }
    const Field across = fractal_field(side, {columns, rows, 3}, seed * 2);
    const Field down = fractal_field(side, {columns, rows, 3}, seed * 2 + 1);
    Cells cells{{side, side}, {side, side}, {side, side}, {side, side}};
    for_each_index(side, [&](int y) {
        for (int x = 0; x < side; ++x) {
            const double u = (x + 0.5) * columns / side + margin + (2 * across(x, y) - 1) * saturate(wander);
            const double v = (y + 0.5) * rows / side + margin + (2 * down(x, y) - 1) * saturate(wander);
            const int home = static_cast<int>(v) * stride + static_cast<int>(u);
            double first = 100;
            double second = 100;
            int nearest = home;
            for (int row = home - stride; row <= home + stride; row += stride) {
                for (int i = row - 1; i <= row + 1; ++i) {
                    const double distance = square(points[i].x - u) + square(points[i].y - v);
                    nearest = distance < first ? i : nearest;
                    second = min(second, max(first, distance));
                    first = min(first, distance);
                }
            }
            cells.centre(x, y) = static_cast<float>(sqrt(first));
            cells.edge(x, y) = static_cast<float>(sqrt(second) - sqrt(first));
            cells.shade(x, y) = static_cast<float>(points[nearest].z);
            cells.facet(x, y) = static_cast<float>(
                dot(tilts[nearest], Vec3d{u - points[nearest].x, v - points[nearest].y, 0.3}));
        }
    });
    return cells;
}

double solid_noise(Vec3d point, int octaves, std::uint32_t seed) {
    double sum = 0;
    double total = 0;
    for (int octave = 0; octave < octaves; ++octave) {
        const Vec3d cell = each(point, [](double p) { return floor(p); });
        const Vec3d t = each(point - cell, [](double f) { return smoothstep(f); });
        const auto edge = [&](int dy, int dz) {
            const int x = static_cast<int>(cell.x);
            const int y = static_cast<int>(cell.y) + dy;
            const std::uint32_t layer =
                seed * 7919 + static_cast<std::uint32_t>(static_cast<int>(cell.z) + dz);
            return mix(hashed(x, y, layer).x, hashed(x + 1, y, layer).x, t.x);
        };
        const double value = mix(mix(edge(0, 0), edge(1, 0), t.y), mix(edge(0, 1), edge(1, 1), t.y), t.z);
        sum = 2 * sum + (2 * value - 1);
        total = 2 * total + 1;
        point = point * 2.03 + Vec3d{17.3, 5.7, 11.1};
    }
    return sum / total;
}

int generated_side(const Setting& generator) {
    return generator["size"].whole(256, 8, limits::generated_side);
}

}  // namespace gt
