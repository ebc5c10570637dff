#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The layers of a frame, rendered or captured. Where the sky shows, all are 0 but the lit colour.
namespace gt {

/// How a layer's values are compared, stored and shown.
enum class LayerKind {
    colour,     // Also any other amount of which 1/255 is just visible: a roughness, a weight.
    direction,  // A unit vector, whose error is an angle.
    distance,   // In world units.
    label       // A whole number that is right or wrong.
};

std::string_view kind_name(LayerKind kind);

/// By the layer's name. One that a user's shader names is a colour.
LayerKind layer_kind(std::string_view layer);

struct FrameLayer {
    std::string name;
    LayerKind kind = LayerKind::colour;
    std::size_t first = 0;  // Its channels lie side by side in the frame, from this one.
    std::vector<std::string> channels;

    /// Red, green and blue, which may carry a display's curve.
    bool is_rgb() const;
};

/// Which layers a frame holds. scene/frame_layout.hpp gives a scene's.
class FrameLayout {
public:
    /// In the order a shader comes to them, so the first to differ is nearest the cause.
    const std::vector<FrameLayer>& layers() const { return layers_; }

    /// In the frame's order.
    const std::vector<std::string>& channels() const { return channels_; }

    /// Null if there is no such layer.
    const FrameLayer* find(std::string_view layer) const;

    /// For messages: "object, depth and lit".
    std::string names() const;

    /// Its channels go after the frame's others. The layer is listed last, or ahead of the one named.
    void add(std::string name, std::vector<std::string> channels, std::string_view ahead_of = {});

private:
    std::vector<FrameLayer> layers_;
    std::vector<std::string> channels_;
};

/// What the built-in materials write. A frame in which one of them draws starts with these.
inline constexpr std::array<std::string_view, 16> built_in_channels{
    "object",   "depth",    "position.X", "position.Y", "position.Z", "fade", "albedo.R", "albedo.G",
    "albedo.B", "normal.X", "normal.Y",   "normal.Z",   "roughness",  "R",    "G",        "B"};

struct BuiltInLayer {
    std::string_view name;
    LayerKind kind;
    std::size_t first;  // In built_in_channels.
    std::size_t count;

    std::span<const std::string_view> channels() const {
        return std::span(built_in_channels).subspan(first, count);
    }
};

inline constexpr std::array<BuiltInLayer, 8> built_in_layers{{{"object", LayerKind::label, 0, 1},
                                                              {"depth", LayerKind::distance, 1, 1},
                                                              {"position", LayerKind::distance, 2, 3},
                                                              {"fade", LayerKind::colour, 5, 1},
                                                              {"albedo", LayerKind::colour, 6, 3},
                                                              {"normal", LayerKind::direction, 9, 3},
                                                              {"roughness", LayerKind::colour, 12, 1},
                                                              {"lit", LayerKind::colour, 13, 3}}};

const FrameLayout& built_in_layout();

/// Every frame starts with object, depth and position, which no shader writes.
inline constexpr std::size_t geometry_layers = 3;
inline constexpr std::size_t geometry_channels = 5;

inline constexpr int sky_object = 0;
inline constexpr int terrain_object = 1;
inline constexpr int first_mesh_object = 2;

/// EXR header attribute of a capture: the OpenGL renderer and version strings.
inline constexpr std::string_view device_attribute = "groundtruth/device";

}  // namespace gt
