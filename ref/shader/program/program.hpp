#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "shader/program/op.hpp"
#include "texture/binding.hpp"

/// A shader stage as a flat list of scalar operations, with its uniforms folded in. Every value is a double:
/// a flag is 0 or 1, and an integer is its 32 bits read as signed. Both sides of a branch run, and `select`
/// joins them.
namespace gt::shader {

/// The value of the instruction with this index.
using Register = std::uint32_t;

/// Every program starts with the constant 1, which is also the guard of what is under no branch.
inline constexpr Register always = 0;

/// A plain one has a coarse one's exact value, but a device may take it as a fine one.
enum class Derivative : std::uint8_t { x, y, fine_x, fine_y, coarse_x, coarse_y };

/// Why a result is undefined, where the operation does not say.
enum class Hazard : std::uint8_t {
    index_range,
    clamp_order,
    smoothstep_order,
    negative_remainder,
    zero_length,
    endless_loop,
    short_integer,
    low_precision,
    index_not_uniform
};

/// How another pixel's value differs from this one's.
enum class Stranger : std::uint8_t { opposite, lower, higher, lower_real, higher_real, other_bits };

/// What a device may round a result to. It may convert to a half, as in packing or a read, less well than it
/// computes in them.
enum class Precision : std::uint8_t { single, half, converted_half };

struct Place {
    std::uint32_t file = 0;  // In Program::files.
    std::uint32_t line = 0;

    auto operator<=>(const Place&) const = default;
};

struct Instruction {
    Op op = Op::constant;
    Precision precision = Precision::single;
    std::array<Register, 3> operands{};
    std::uint32_t index = 0;
    double value = 0;  // Of a constant.

    Register guard = always;  // The result matters only where this holds.
    Place place;

    // Set once the program is whole.
    bool in_helpers = false;  // A derivative needs it of the quad's other pixels.
    bool in_all_lanes =
        false;               // That derivative is under a branch, so it is needed where its guard fails too.
    std::uint32_t slot = 0;  // Where the result is kept. Slots are reused.
};

struct Input {
    enum class Kind : std::uint8_t {
        varying,
        column,  // Of the pixel's centre.
        row_from_top,
        row_from_bottom,
        window_depth,
        inverse_w,
        front_facing,
        vertex_index,
        instance_index
    };
    Kind kind = Kind::varying;
    std::size_t declaration = 0;  // In ShaderModule::inputs.
    std::size_t component = 0;
    std::string name;   // A varying's semantic if it has one, and how it is interpolated if that is unusual.
    bool flat = false;  // The same over a triangle.
    bool in_helpers = false;
};

/// A texture with the sampler that reads it.
struct SampledTexture {
    std::string name;
    TextureBinding binding;
    bool integer = false;
    std::string sampler;  // A separate one's name.
};

struct Read {
    enum class Kind : std::uint8_t { gradients, level, fetch, gather, query_lod };

    // Where each of TextureQuery's members starts among the operands.
    static constexpr std::size_t at = 0, ddx = 4, ddy = 7, lod = 10, reference = 11, offset = 12;

    Kind kind = Kind::gradients;
    std::uint32_t texture = 0;  // In Program::textures.
    bool explicit_gradients = false;
    bool compares = false;
    bool has_offset = false;
    int component = 0;
    std::array<Register, 15> operands{};
    unsigned channels = 0;  // Set once the program is whole: bit c, if channel c is used.

    // NOLINTNEXTLINE(readability-implicit-bool-conversion): the compiler's own comparison of two bools.
    auto operator<=>(const Read&) const = default;
};

/// Where any of the weights is 0, this texel gives the same exact result as the one that is read.
struct IdleRead {
    std::vector<Register> weights;
    std::array<double, 4> texel{};
};

/// Element i is Program::tables[table][first + i * stride].
struct LookUp {
    std::size_t table = 0, first = 0, stride = 1, count = 0;
};

/// What a trace shows when execution comes here.
struct Note {
    enum class Kind : std::uint8_t { variable, texture, branch, line };
    Kind kind = Kind::variable;
    std::string function;
    std::string name;
    std::vector<Register> values;
    bool natural = false;  // The values are unsigned.
};

struct Program {
    std::vector<Instruction> instructions;
    std::size_t slots = 0;
    std::vector<std::vector<Register>> results;  // One list for each thing asked for.
    bool may_discard = false;

    std::vector<Input> inputs;
    std::vector<SampledTexture> textures;
    std::vector<Read> reads;
    std::map<Register, IdleRead> idle_reads;  // Set once the program is whole.
    std::vector<std::vector<double>> tables;
    std::vector<LookUp> look_ups;
    std::vector<Note> notes;
    std::vector<std::string> unset{""};
    std::vector<std::string> symbols;
    std::vector<std::string> files;
    std::map<Place, std::string>
        nodes;                 // In a material graph's translation: the node that a line stands for.
    std::vector<Place> lines;  // If asked for: each that holds code, in order, whether or not it was reached.

    /// "FILE:LINE"
    std::string where(Place place) const { return files[place.file] + ':' + std::to_string(place.line); }

    /// "in NODE, " or nothing.
    std::string in_node(Place place) const {
        return nodes.contains(place) ? "in " + nodes.at(place) + ", " : "";
    }
};

}  // namespace gt::shader
