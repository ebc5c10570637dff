#include "shader/compile/bytecode/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/error.hpp"

namespace gt::bytecode {
namespace {

constexpr std::size_t longest_name = 1024;
constexpr std::size_t most_numbers = std::size_t{1} << 18U;  // Sixteen buffers of 4,096 registers.
constexpr int deepest_struct = 16;

std::int64_t whole_registers(std::int64_t words) { return (words + 3) / 4 * 4; }

/// Of D3DXPARAMETER_TYPE and D3D_SHADER_VARIABLE_TYPE.
ScalarType scalar_type_numbered(std::uint32_t number) {
    return number == 1    ? ScalarType::flag
           : number == 2  ? ScalarType::integer
           : number == 19 ? ScalarType::natural
                          : ScalarType::real;
}

}  // namespace

void Fields::fail(std::string_view cause) const { throw InputError(fmt::format("{}: {}", what_, cause)); }

void Fields::need(std::size_t at, std::size_t size) const {
    if (at > bytes_.size() || size > bytes_.size() - at)
        fail(fmt::format(
            "{} bytes are wanted at {}, and there are {} in all; the file is damaged or cut short", size, at,
            bytes_.size()));
}

std::uint32_t Fields::half(std::size_t at) const {
    need(at, 2);
    return bytes_[at] | std::uint32_t{bytes_[at + 1]} << 8U;
}

std::string Fields::text(std::size_t at) const {
    need(at, 1);
    const auto rest = bytes_.subspan(at, std::min(bytes_.size() - at, longest_name));
    const auto end = std::ranges::find_if(rest, [](std::uint8_t c) { return c < ' ' || c > '~'; });
    if (end == rest.end() || *end != 0) fail(fmt::format("there is no name at {}; the file is damaged", at));
    return {rest.begin(), end};
}

bool Fields::has_tag(std::size_t at, std::string_view tag) const {
    need(at, tag.size());
    return std::ranges::equal(bytes_.subspan(at, tag.size()), tag);
}

Fields Fields::part(std::size_t at, std::size_t size, std::string_view name) const {
    need(at, size);
    return {bytes_.subspan(at, size), fmt::format("{}: {}", what_, name)};
}

std::vector<std::size_t> Fields::entries(std::size_t at, std::size_t count, std::size_t size) const {
    if (count > 0) need(at, count * size);
    std::vector<std::size_t> offsets(count);
    for (std::size_t i = 0; i < count; ++i) offsets[i] = at + i * size;
    return offsets;
}

/// Gives the word after the last that it takes.
std::int64_t ConstantReader::walk(Constant constant, std::size_t type, Packing packing, std::int64_t first,
                                  int depth) {
    constexpr std::uint32_t by_columns = 3;
    constexpr std::uint32_t object = 4;
    constexpr std::uint32_t structure = 5;
    const std::uint32_t kind = fields_.half(type);
    const auto elements = static_cast<int>(fields_.half(type + 8));
    const bool is_array = elements > (packing == Packing::offsets ? 0 : 1);
    constant.rows = static_cast<int>(fields_.half(type + 4));
    constant.columns = static_cast<int>(fields_.half(type + 6));
    work_ += std::max(elements, 1) * std::size_t{kind == structure ? 1U
                                                                   : 1U + std::min(constant.rows, 4) *
                                                                              std::min(constant.columns, 4)} +
             constant.name.size() / 16;
    if (work_ > 2 * most_numbers || depth > deepest_struct)
        fields_.fail(fmt::format("it declares more than {} numbers, or structs over {} deep", most_numbers,
                                 deepest_struct));
    if (kind == object || kind > structure) return first;

    std::int64_t end = first;
    if (kind == structure) {
        for (int i = 0; i < std::max(elements, 1); ++i) {
            const std::int64_t start = i == 0 ? first : whole_registers(end);
            for (const std::size_t at : fields_.entries(fields_.word(type + 12), fields_.half(type + 10),
                                                        packing == Packing::offsets ? 12 : 8)) {
                Constant member = constant;
                member.name += (is_array ? fmt::format("[{}].", i) : ".") + fields_.text(fields_.word(at));
                end = walk(
                    std::move(member), fields_.word(at + 4), packing,
                    packing == Packing::offsets ? start + fields_.word(at + 8) / 4 : whole_registers(end),
                    depth + 1);
            }
        }
        return end;
    }
    if (std::min(constant.rows, constant.columns) < 1 || std::max(constant.rows, constant.columns) > 4)
        fields_.fail(fmt::format("{} is {} x {}; the file is damaged", constant.name, constant.rows,
                                 constant.columns));
    constant.type = scalar_type_numbered(fields_.half(type + 2));
    constant.elements = is_array ? elements : 0;
    for (int i = 0; i < std::max(elements, 1); ++i) {
        const std::int64_t start = i == 0 ? first : whole_registers(end);
        for (std::int64_t k = 0; k < std::int64_t{constant.rows} * constant.columns; ++k) {
            const std::int64_t row = k / constant.columns;
            const std::int64_t column = k % constant.columns;
            const std::int64_t offset = packing == Packing::register_a_number ? 4 * k
                                        : kind == by_columns                  ? 4 * column + row
                                                                              : 4 * row + column;
            end = std::max(end, constant.cells.emplace_back(start + offset) + 1);
        }
    }
    constants_.push_back(std::move(constant));
    return end;
}

void ConstantReader::add(const Constant& like, std::size_t type, Packing packing, std::int64_t first,
                         std::int64_t end, std::size_t initial) {
    const std::size_t known = constants_.size();
    walk(like, type, packing, first, 0);
    for (Constant& constant : std::span(constants_).subspan(known)) {
        for (std::int64_t& cell : constant.cells) {
            if (initial != 0) {
                const std::int64_t step = packing == Packing::register_a_number ? 1 : 4;
                const std::uint32_t bits =
                    cell < end ? fields_.word(initial + static_cast<std::size_t>((cell - first) * step)) : 0;
                const bool real =
                    packing == Packing::offsets ? constant.type == ScalarType::real : like.buffer == 0;
                constant.initial.push_back(real ? double{std::bit_cast<float>(bits)}
                                                : std::bit_cast<std::int32_t>(bits));
            }
            if (cell >= end) cell = -1;
        }
    }
}

bool is_direct3d9(std::span<const std::uint8_t> bytes) {
    return bytes.size() >= 4 && bytes[3] == 0xFF && bytes[2] >= 0xFE && bytes[1] >= 1 && bytes[1] <= 3;
}

bool is_container(std::span<const std::uint8_t> bytes) {
    return bytes.size() >= 4 && Fields(bytes, "").has_tag(0, "DXBC");
}

Records read_records(std::span<const std::uint8_t> bytes, const std::string& file) {
    const Fields fields(bytes, file);
    if (is_direct3d9(bytes)) return read_direct3d9(fields);
    if (is_container(bytes)) return read_container(fields);
    fields.fail(
        "this is not the bytecode of one Direct3D shader, which starts with DXBC or a version of Direct3D 9");
}

}  // namespace gt::bytecode
