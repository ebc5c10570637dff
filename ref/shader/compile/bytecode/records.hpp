#pragma once

#include <optional>
#include <span>

#include "scene/shader_module.hpp"

/// What bytecode says of itself, beside its instructions.
namespace gt::bytecode {

/// A uniform, or one member of a struct.
struct Constant {
    std::string name;
    ScalarType type = ScalarType::real;
    int rows = 1, columns = 1;
    int elements = 0;  // 0 unless it is an array.
    bool used = true;

    /// Direct3D 9's float, integer and bool registers are the buffers 0, 1 and 2.
    std::uint32_t buffer = 0, space = 0;
    std::vector<std::int64_t> cells;  // For each number, row by row, its 32-bit word of the buffer; or -1.
    std::vector<double> initial;
};

/// A texture or a sampler.
struct Resource {
    std::string name;
    char kind = 't';
    std::uint32_t slot = 0, space = 0, count = 1;
};

struct Varying {
    std::string semantic;  // In capitals and with its index.
    std::uint32_t location = 0;
    std::uint32_t mask = 15;  // Its components there. Several may share a location.
};

struct Records {
    enum class Format { direct3d9, dxbc, dxil };
    Format format = Format::dxbc;
    ShaderStage stage = ShaderStage::pixel;
    std::string profile;
    std::optional<InstructionCounts> counts;

    std::vector<Constant> constants;
    std::vector<Resource> resources;
    std::vector<Varying> inputs, outputs;
};

bool is_direct3d9(std::span<const std::uint8_t> bytes);
bool is_container(std::span<const std::uint8_t> bytes);

/// Throws InputError, with `file`, if any size or offset points outside its record.
Records read_records(std::span<const std::uint8_t> bytes, const std::string& file);

}  // namespace gt::bytecode
