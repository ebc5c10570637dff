#include "load/faf/scmap_cursor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "image/formats/little_endian.hpp"

namespace gt {

ScmapCursor::View ScmapCursor::take(std::uint64_t size, std::string_view what) {
    const std::size_t left = bytes_.size() - offset_;
    if (size > left) {
        fail(offset_,
             fmt::format("the file is truncated: {} needs {} bytes, and {} are left", what, size, left));
    }
    const View field = bytes_.subspan(offset_, static_cast<std::size_t>(size));
    offset_ += field.size();
    return field;
}

std::uint32_t ScmapCursor::u32(std::string_view what) { return load_le<std::uint32_t>(take(4, what).data()); }

double ScmapCursor::f32(std::string_view what) { return std::bit_cast<float>(u32(what)); }

double ScmapCursor::finite(std::string_view what) {
    const double value = f32(what);
    if (!std::isfinite(value)) fail(offset_ - 4, fmt::format("{} is {}; it must be finite", what, value));
    return value;
}

std::string ScmapCursor::text(std::string_view what) {
    const View rest = bytes_.subspan(offset_);
    const auto end = std::ranges::find(rest, 0);
    if (end == rest.end()) {
        fail(offset_, fmt::format("the file is truncated: {} is an unterminated string", what));
    }
    std::string value(rest.begin(), end);
    offset_ += value.size() + 1;
    return value;
}

ScmapCursor::View ScmapCursor::blob(std::string_view what) { return take(u32(what), what); }

std::uint32_t ScmapCursor::count(std::size_t entry_bytes, std::string_view what) {
    const std::uint32_t entries = u32(what);
    const std::size_t left = bytes_.size() - offset_;
    if (entries > left / entry_bytes) {
        fail(offset_ - 4,
             fmt::format("the file is truncated or damaged: {} has {} entries, which cannot fit in "
                         "the {} bytes left",
                         what, entries, left));
    }
    return entries;
}

void ScmapCursor::fail(std::size_t offset, std::string_view cause) const {
    throw InputError(fmt::format("{}: offset {}: {}", name_, offset, cause));
}

}  // namespace gt
