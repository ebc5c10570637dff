#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "shader/program/program.hpp"
#include "texture/tolerances.hpp"

namespace gt {
class ShaderSampler;
}

/// Runs a flat program over a batch of pixels or vertices, exactly or as bounds.
namespace gt::shader {

inline constexpr std::size_t lane_group = 32;  // The most that take one step together.
inline constexpr std::size_t most_lanes = 256;

/// Bounds hold far more for each lane, so they take fewer to stay in the cache.
constexpr std::size_t most_pixels(bool bounds) { return bounds ? 32 : 128; }

using Row = std::array<double, most_lanes>;

struct InputRows {
    Row value;

    // For bounds. A device's input is within `error` of the value. It is also value + s shift_x + t shift_y,
    // give or take `apart`, for some s and t from -1 to 1 that all of a quad's lanes and inputs share.
    // For inner ranges, a device's input may be any of the latter.
    Row error, shift_x, shift_y, apart;
};

/// The first `pixels` lanes are wanted; the rest are the other pixels of their quads. Both counts are
/// multiples of lane_group, made up with copies.
struct Lanework {
    std::size_t pixels = 0;
    std::size_t lanes = 0;
    std::array<std::array<std::uint8_t, 4>, most_lanes> quad{};  // The lanes of each lane's quad, row by row.
    std::array<std::uint8_t, most_lanes> corner{};               // Its own place among those.
    std::vector<InputRows> inputs;                               // As Program::inputs.
};

struct ResultRows {
    Row low;   // The exact value, or the lower bound.
    Row high;  // Both bounds are infinite where the result may be undefined.

    /// If asked for: the instruction that makes the result undefined, or else that adds most to its width.
    /// A `read` stands for the rounding of its coordinate.
    std::array<Register, most_lanes> cause;
};

struct Outcome {
    std::vector<ResultRows> results;  // Program::results, one after another.
    std::vector<ResultRows> inner;    // If asked for: a range that the bounds of each are known to hold.
    Row reads, operations;            // If asked for: how many each pixel executes.
};

struct Evaluation {
    const Program* program = nullptr;
    std::span<const ShaderSampler> samplers;  // As Program::textures.
    bool bounds = false;
    bool inner = false;  // Beside exact values.
    FunctionTolerances functions;
    bool either_line = true;  // Of a quad, for a derivative's bounds; else the first, as for its exact value.

    bool half_range_only = false;  // A half may overflow and underflow, but has a float's digits.
    int strangers =
        0;  // For exact values: how far the subgroup's other pixels lie from each; 0 if there are none.

    bool counts = false;
    bool causes = false;
    std::span<const Register> known_causes;  // Of an undefined result: named only where there is no other.

    /// Is given the notes that the first lane passes.
    std::function<void(const Note&, Place, std::span<const double>)> trace;

    /// Is given the place of each line that some wanted pixel runs.
    std::function<void(Place)> line_ran;
};

/// For one thread at a time. A lane's result depends on its quad alone, whatever the instruction set.
class Evaluator {
public:
    virtual ~Evaluator() = default;

    /// Valid until the next call. Throws InputError for a loop that does not end.
    virtual const Outcome& run(const Lanework& work) = 0;
};

/// `isa` is "scalar", or the name of an instruction set that the CPU has. The evaluation must outlive the
/// result.
std::unique_ptr<Evaluator> make_evaluator(const Evaluation& evaluation, std::string_view isa);

std::unique_ptr<Evaluator> evaluator_avx2(const Evaluation& evaluation);
std::unique_ptr<Evaluator> evaluator_avx512(const Evaluation& evaluation);

[[noreturn]] void refuse_endless_loop(const Program& program, Place place);

}  // namespace gt::shader
