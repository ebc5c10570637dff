#include "shader/compile/block_bytes.hpp"

#include <Imath/half.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/error.hpp"
#include "core/text.hpp"
#include "shader/compile/spirv_code.hpp"

namespace gt {
namespace {

using compile::Id;

class BlockReader {
public:
    BlockReader(const compile::SpirvIndex& index, std::span<const std::uint8_t> bytes)
        : index_(index), bytes_(bytes) {}

    /// A member's decorations hold for the matrices in it.
    struct MatrixLayout {
        std::size_t stride = 0;
        bool by_rows = false;
    };

    void read(Id id, std::size_t at, MatrixLayout matrices, std::size_t component_stride = 0) {
        const compile::Instruction& type = index_[id];
        const compile::Words& words = type.operands;
        if (type.op == spv::OpTypeStruct) {
            for (int i = 0; i < std::ssize(words); ++i) {
                const auto of = [&](spv::Decoration kind) { return index_.decoration(id, kind, i); };
                read(words[i], at + of(spv::DecorationOffset).value_or(0),
                     {of(spv::DecorationMatrixStride).value_or(0), of(spv::DecorationRowMajor).has_value()});
            }
        } else if (type.op == spv::OpTypeArray || type.op == spv::OpTypeRuntimeArray) {
            const std::size_t stride =
                std::max(index_.decoration(id, spv::DecorationArrayStride).value_or(0), 1U);
            const std::size_t left = bytes_.size() - std::min(at, bytes_.size());
            const std::size_t count = type.op == spv::OpTypeArray ? index_.length(type) : left / stride;
            for (std::size_t i = 0; i < count; ++i) read(words[0], at + i * stride, matrices);
        } else if (type.op == spv::OpTypeMatrix) {
            const std::size_t each = size_of(index_[words[0]].operands[0]);
            for (std::size_t i = 0; i < words[1]; ++i)
                read(words[0], at + i * (matrices.by_rows ? each : matrices.stride), {},
                     matrices.by_rows ? matrices.stride : each);
        } else if (type.op == spv::OpTypeVector) {
            for (std::size_t i = 0; i < words[1]; ++i)
                read(words[0], at + i * (component_stride > 0 ? component_stride : size_of(words[0])), {});
        } else if (type.op == spv::OpTypeSampledImage) {
            read(words[0], at, {});
        } else if (type.op == spv::OpTypeImage) {
            for (std::size_t i = 0; i < bytes_.size() / 16 * 4; ++i) read(words[0], 4 * i, {});
        } else if (index_.scalars(id) == 1) {
            read_number(type, at);
        }
    }

    std::vector<double> numbers;
    std::vector<bool> given;

private:
    std::size_t size_of(Id scalar) const {
        return index_[scalar].op == spv::OpTypeBool ? 4 : index_[scalar].operands[0] / 8;
    }

    void read_number(const compile::Instruction& type, std::size_t at) {
        constexpr std::size_t most_numbers = std::size_t{1} << 25U;
        if (numbers.size() >= most_numbers)
            throw InputError(fmt::format("a buffer may hold at most {}", counted(most_numbers, "number")));
        const std::size_t size =
            std::min<std::size_t>(size_of(type.result), 4);  // Longer ones are not evaluated.
        given.push_back(at + size <= bytes_.size());
        std::uint32_t word = 0;
        for (std::size_t i = 0; given.back() && i < size; ++i)
            word |= std::uint32_t{bytes_[at + i]} << (8 * i);
        const std::size_t spare = 32 - 8 * size;
        if (type.op == spv::OpTypeFloat) {
            numbers.push_back(size == 2 ? imath_half_to_float(static_cast<std::uint16_t>(word))
                                        : std::bit_cast<float>(word));
        } else if (type.op == spv::OpTypeInt && type.operands[1] != 0) {
            numbers.push_back(std::bit_cast<std::int32_t>(word << spare) >> spare);
        } else {
            numbers.push_back(word);
        }
    }

    const compile::SpirvIndex& index_;
    std::span<const std::uint8_t> bytes_;
};

bool is_named(const compile::SpirvIndex& index, const compile::Instruction& variable, std::string_view name) {
    const compile::Instruction& type = index.pointee(variable);
    const compile::Instruction& image = type.op == spv::OpTypeSampledImage ? index[type.operands[0]] : type;
    const bool texels = image.op == spv::OpTypeImage && image.operands[1] == spv::DimBuffer;
    if (!texels && (type.op != spv::OpTypeStruct || !index.decoration(type.result, spv::DecorationOffset, 0)))
        return false;
    const auto binding = index.decoration(variable.result, spv::DecorationBinding);
    const auto set = index.decoration(variable.result, spv::DecorationDescriptorSet).value_or(0);
    return name == index.name(variable.result) || name == index.name(type.result) ||
           (name == "push" && variable.operands[0] == spv::StorageClassPushConstant) ||
           (binding && name == fmt::format("set{}_binding{}", set, *binding));
}

}  // namespace

std::optional<std::map<std::string, std::vector<double>>> numbers_in_block(
    const ShaderModule& module, std::string_view block, std::span<const std::uint8_t> bytes) {
    compile::SpirvCode code(module.spirv);
    code.functions.clear();
    const compile::SpirvIndex index(code);
    const auto variable = std::ranges::find_if(code.globals, [&](const compile::Instruction& in) {
        return in.op == spv::OpVariable && !block.empty() && is_named(index, in, block);
    });
    if (variable == code.globals.end()) return std::nullopt;
    BlockReader reader(index, bytes);
    reader.read(index.pointee(*variable).result, 0, {});

    std::map<std::string, std::vector<double>> uniforms;
    for (const UniformDeclaration& uniform : module.uniforms) {
        const auto [id, first, count] = uniform.span;
        if (id != variable->result || first > reader.numbers.size() || (count > 0 && !reader.given.at(first)))
            continue;
        const auto values =
            std::span(reader.numbers).subspan(first, count == 0 ? std::dynamic_extent : count);
        uniforms[uniform.name].assign(values.begin(), values.end());
    }
    return uniforms;
}

}  // namespace gt
