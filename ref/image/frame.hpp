#pragma once

#include <array>
#include <span>
#include <string_view>

/// The channels of a frame, rendered or captured. Where the sky shows, all are 0 but the lit colour.
namespace gt {

inline constexpr std::array<std::string_view, 16> frame_channels{
    "object",   "depth",    "position.X", "position.Y", "position.Z", "fade", "albedo.R", "albedo.G",
    "albedo.B", "normal.X", "normal.Y",   "normal.Z",   "roughness",  "R",    "G",        "B"};

struct FrameLayer {
    std::string_view name;
    std::size_t first;  // Index in frame_channels.
    std::size_t count;

    std::span<const std::string_view> channels() const {
        return std::span(frame_channels).subspan(first, count);
    }
};

/// In the order a shader comes to them, so the first to differ is nearest the cause.
inline constexpr std::array<FrameLayer, 8> frame_layers{{{"object", 0, 1},
                                                         {"depth", 1, 1},
                                                         {"position", 2, 3},
                                                         {"fade", 5, 1},
                                                         {"albedo", 6, 3},
                                                         {"normal", 9, 3},
                                                         {"roughness", 12, 1},
                                                         {"lit", 13, 3}}};

inline constexpr int sky_object = 0;
inline constexpr int terrain_object = 1;
inline constexpr int first_mesh_object = 2;

/// EXR header attribute of a capture: the OpenGL renderer and version strings.
inline constexpr std::string_view device_attribute = "groundtruth/device";

}  // namespace gt
