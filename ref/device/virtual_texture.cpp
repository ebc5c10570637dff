#include "device/virtual_texture.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "device/textures.hpp"

namespace gt::gl {
namespace {

/// The least power of two at or above the side's share of `tile_count`, or the nearest by ratio.
int pages_along(const Volume& volume, double side) {
    if (volume.rounded_grid) {
        const double halvings = std::round(std::log2(max(volume.size.x, volume.size.y) / side));
        return std::max(static_cast<int>(volume.tile_count / std::exp2(halvings)), 1);
    }
    const double share = volume.tile_count * (side / max(volume.size.x, volume.size.y));
    int pages = 1;
    while (pages < share) pages *= 2;
    return pages;
}

}  // namespace

VirtualTexture::VirtualTexture(const Volume& volume, Space space, int index)
    : volume_(volume),
      space_(space),
      index_(index),
      top_level_(std::countr_zero(static_cast<unsigned>(volume.tile_count))),
      pool_(volume, 1) {
    const Vec3d origin = to_world(space, volume.origin);
    coordinates_ = {Plane3::through(origin, 0, to_world(space, volume.u_axis()) * (1 / volume.size.x)),
                    Plane3::through(origin, 0, to_world(space, volume.v_axis()) * (1 / volume.size.y))};
    uniforms_ = {{"bound_volume", index},
                 {"page_count", Vec2d{1.0 * columns(0), 1.0 * rows(0)}},
                 {"top_level", top_level_},
                 {"tile_size", volume.tile_size},
                 {"page_border", volume.border},
                 {"volume_floor", volume.origin.z},
                 {"volume_height", volume.size.z},
                 {"clamp_height", volume.clamp_height},
                 {"page_content", static_cast<int>(volume.content)},
                 {"normal_zero", volume.normal_zero},
                 {"level_anisotropy", volume.level_anisotropy},
                 {"level_noise", volume.level_noise},
                 {"page_table", BoundTexture{table_.id()}}};
}

int VirtualTexture::columns(int level) const {
    return std::max(pages_along(volume_, volume_.size.x) >> level, 1);
}

int VirtualTexture::rows(int level) const {
    return std::max(pages_along(volume_, volume_.size.y) >> level, 1);
}

std::vector<Page> VirtualTexture::admit(std::span<const std::uint32_t> feedback) {
    // A request is volume, level, row and column in 4, 4, 12 and 12 bits: see feedback.frag.
    std::vector<std::set<std::pair<int, int>>> wanted(static_cast<std::size_t>(top_level_) + 1);
    std::uint32_t previous = ~0U;
    for (const std::uint32_t request : feedback) {
        if (request == std::exchange(previous, request) || static_cast<int>(request >> 28U) != index_)
            continue;
        wanted.at((request >> 24U) & 0xFU).emplace(request & 0xFFFU, (request >> 12U) & 0xFFFU);
    }
    for (std::size_t level = 1; level < wanted.size(); ++level) {
        for (const auto& [x, y] : wanted[level - 1]) wanted[level].emplace(x / 2, y / 2);
    }

    std::vector<Page> resident;
    for (int level = top_level_; level >= 0; --level) {
        const auto& pages = wanted[static_cast<std::size_t>(level)];
        if (std::ssize(resident) + std::ssize(pages) > volume_.pool) break;
        for (const auto& [x, y] : pages) resident.push_back({level, x, y});
    }

    if (std::ssize(resident) > pool_.slots()) pool_ = PagePool(volume_, static_cast<int>(resident.size()));
    for (const auto& [name, value] : pool_.uniforms()) uniforms_[name] = value;
    write_table(resident);
    return resident;
}

void VirtualTexture::write_table(const std::vector<Page>& resident) const {
    const int width = 2 << top_level_;  // Levels lie side by side: see sample_ground.glsl.
    check_texture_size("the page table", width, rows(0));
    std::vector<std::uint16_t> entries(static_cast<std::size_t>(width) * static_cast<std::size_t>(rows(0)));
    std::uint16_t entry = 0;
    for (const Page& page : resident) {
        const int index = page.y * width + width - (width >> page.level) + page.x;
        entries.at(static_cast<std::size_t>(index)) = ++entry;
    }
    glBindTexture(GL_TEXTURE_2D, table_.id());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R16UI, width, rows(0), 0, GL_RED_INTEGER, GL_UNSIGNED_SHORT,
                 entries.data());
}

View VirtualTexture::view_of(const Page& page) const {
    const double width = volume_.size.x / columns(page.level);
    const double height = volume_.size.y / rows(page.level);
    const Vec3d u = to_world(space_, volume_.u_axis());
    const Vec3d v = to_world(space_, volume_.v_axis());
    const Vec3d corner = to_world(space_, volume_.origin) + u * (page.x * width) + v * (page.y * height);

    // The page proper spans this much of clip space each way from the middle; its border takes the rest.
    const double inner = static_cast<double>(volume_.tile_size) / page_side();
    return {corner,
            {Plane3::through(corner, -inner, u * (2 * inner / width)),
             Plane3::through(corner, -inner, v * (2 * inner / height)), Plane3{{}, 0.5}, Plane3{{}, 1}}};
}

}  // namespace gt::gl
