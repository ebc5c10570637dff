#pragma once

#include "shader/compile/bytecode/records.hpp"

namespace gt::bytecode {

/// Little-endian fields of one record, by their offsets in it.
class Fields {
public:
    /// `what` names the record in errors: "ground.cso: its CTAB".
    Fields(std::span<const std::uint8_t> bytes, std::string what) : bytes_(bytes), what_(std::move(what)) {}

    std::size_t size() const { return bytes_.size(); }
    std::uint32_t word(std::size_t at) const { return half(at) | half(at + 2) << 16U; }
    std::uint32_t half(std::size_t at) const;
    std::string text(std::size_t at) const;
    bool has_tag(std::size_t at, std::string_view tag) const;

    /// `name` is added to this one's.
    Fields part(std::size_t at, std::size_t size, std::string_view name) const;

    /// The offset of each of `count` entries.
    std::vector<std::size_t> entries(std::size_t at, std::size_t count, std::size_t size) const;

    [[noreturn]] void fail(std::string_view cause) const;

private:
    void need(std::size_t at, std::size_t size) const;

    std::span<const std::uint8_t> bytes_;
    std::string what_;
};

/// Takes the types of CTAB and RDEF apart. They differ in how a struct's members are placed.
class ConstantReader {
public:
    enum class Packing { registers, register_a_number, offsets };

    ConstantReader(const Fields& fields, std::vector<Constant>& constants)
        : fields_(fields), constants_(constants) {}

    /// Adds `like` under each member's name, from the word `first` of its buffer. Words from `end` on are not
    /// stored. `initial` is the offset of its default value, or 0.
    void add(const Constant& like, std::size_t type, Packing packing, std::int64_t first, std::int64_t end,
             std::size_t initial);

private:
    std::int64_t walk(Constant constant, std::size_t type, Packing packing, std::int64_t first, int depth);

    const Fields& fields_;
    std::vector<Constant>& constants_;
    std::size_t work_ = 0;
};

Records read_direct3d9(const Fields& file);
Records read_container(const Fields& file);

}  // namespace gt::bytecode
