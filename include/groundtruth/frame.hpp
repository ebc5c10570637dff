#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "groundtruth/export.hpp"

namespace groundtruth {

/// How a buffer that was read back from a GPU is laid out.
struct Layout {
    int stride = 0;          // Values a pixel, such as 4 for RGBA. 0 is as many as the layer has channels.
    int offset = 0;          // The layer's first value within a pixel, such as 3 for roughness in alpha.
    bool bottom_up = false;  // The first row is the lowest, as glReadPixels gives it.
    bool half = false;       // Floats only: the render target held 16-bit floats.
    bool srgb = false;       // Bytes only: they carry the sRGB curve.
};

/// A rendered or captured image. Its layers are object, depth, position, fade, albedo, normal, roughness and
/// lit, or those that a scene's shader writes; a capture may have any of them.
class GROUNDTRUTH_API Frame {
public:
    /// With no layer yet.
    Frame(int width, int height);

    /// Anything that `groundtruth check --captures` takes for one scene.
    static Frame read(const std::filesystem::path& capture);

    /// As a 32-bit EXR. It does not record that a layer came from bytes or halves.
    void write(const std::filesystem::path& exr) const;

    int width() const;
    int height() const;

    /// Copies a layer in, pixel by pixel.
    Frame& set_layer(std::string_view name, std::span<const float> values, const Layout& layout = {});

    /// From an 8-bit target, whose rounding a check then allows for. 255 is 1, a normal n is held as
    /// (n + 1) / 2 or is black where the sky shows, and `object` is the number itself.
    Frame& set_layer(std::string_view name, std::span<const std::uint8_t> values, const Layout& layout = {});

    /// The same for a shader's output of 1 to 4 components, under the layer's name in the scene's `outputs`.
    /// The fourth of `lit` is its alpha.
    Frame& set_output(std::string_view name, int components, std::span<const float> values,
                      Layout layout = {});
    Frame& set_output(std::string_view name, int components, std::span<const std::uint8_t> values,
                      Layout layout = {});

    /// The device's name, such as GL_RENDERER. A check picks its profile by it.
    Frame& set_device(std::string_view name);

    bool has_layer(std::string_view name) const;

    /// Pixel by pixel from the top left, with one or three values each, or as many as a shader's output has.
    /// The alpha of `lit` is the layer "alpha".
    std::vector<float> layer(std::string_view name) const;

    struct Data;
    explicit Frame(std::shared_ptr<Data> data) : data_(std::move(data)) {}
    const Data& data() const { return *data_; }

private:
    Data& own_data();
    std::shared_ptr<Data> data_;  // Shared by copies until one of them is changed.
};

}  // namespace groundtruth
