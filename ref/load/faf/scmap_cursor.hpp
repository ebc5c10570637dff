#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gt {

/// Reads a .scmap's little-endian fields front to back. `what` names the field in errors.
class ScmapCursor {
public:
    using View = std::span<const std::uint8_t>;

    ScmapCursor(View bytes, std::string name) : bytes_(bytes), name_(std::move(name)) {}

    std::size_t offset() const { return offset_; }

    View take(std::uint64_t size, std::string_view what);
    std::uint32_t u32(std::string_view what);
    double f32(std::string_view what);
    double finite(std::string_view what);

    /// Bytes up to a zero.
    std::string text(std::string_view what);

    /// A length, then that many bytes.
    View blob(std::string_view what);

    /// The length of a list. Refused if entries of at least `entry_bytes` could not fit in the file.
    std::uint32_t count(std::size_t entry_bytes, std::string_view what);

    [[noreturn]] void fail(std::size_t offset, std::string_view cause) const;

private:
    View bytes_;
    std::string name_;
    std::size_t offset_ = 0;
};

}  // namespace gt
