#include "judge/golden/golden.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "image/frame.hpp"
#include "image/read.hpp"
#include "image/write.hpp"
#include "judge/golden/folder_swap.hpp"
#include "judge/golden/scene_hash.hpp"
#include "judge/golden/scene_picture.hpp"
#include "judge/layer_error.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view hashes_file = "golden.toml";
constexpr std::string_view picture_file = "picture.png";
constexpr std::string_view layers_file = "layers.exr";

std::uint64_t file_hash(const Bytes& bytes) {
    ContentHash hash;
    hash.add_bytes(bytes);
    return hash.value();
}

void verify_file(const fs::path& file, std::uint64_t hash) {
    const Bytes bytes = read_file(file);
    if (file_hash(bytes) == hash) return;
    decode_image(bytes, to_utf8(file));  // Names the cause if it can: truncated, or a Git LFS pointer.
    throw InputError(fmt::format("{}: not the file that was approved with {}; restore it, or approve again",
                                 to_utf8(file), hashes_file));
}

void refuse_foreign_files(const fs::path& golden) {
    if (!fs::exists(golden)) return;
    const std::array<std::string_view, 5> expected{hashes_file, picture_file, layers_file, ".DS_Store",
                                                   "Thumbs.db"};
    for (const fs::directory_entry& entry : fs::directory_iterator(golden)) {
        if (std::ranges::find(expected, to_utf8(entry.path().filename())) != expected.end()) continue;
        throw InputError(
            fmt::format("{}: is not part of a golden, and approving would delete it; move it away",
                        to_utf8(entry.path())));
    }
}

/// The step to which a layer is rounded. Goldens live in git, and noisy low bits do not compress. A power of
/// two keeps each value exact.
float golden_step(const Plane& values, LayerKind kind) {
    if (kind == LayerKind::label) return 1;
    if (kind == LayerKind::direction) return 1.0F / 32;
    if (kind == LayerKind::colour) return 1.0F / 128;
    int exponent = 0;
    std::frexp(std::ranges::max(values), &exponent);
    return std::ldexp(1.0F, std::max(exponent, -100) - 10);
}

bool is_exact_as_half(float value) {
    const float size = std::abs(value);
    constexpr std::uint32_t extra_mantissa = (1U << 13U) - 1;
    return size == 0 ||
           (size >= 0x1p-14F && size <= 65504 && (std::bit_cast<std::uint32_t>(size) & extra_mantissa) == 0);
}

Bytes encode_layers(const Image& layers) {
    const bool half = std::ranges::all_of(layers.channels, [](const Channel& channel) {
        return std::ranges::all_of(channel.values, is_exact_as_half);
    });
    return encode_exr(layers, {.half = half, .compression = ExrCompression::piz});
}

/// The channels of `like`, in its order; an EXR sorts them by name.
Image read_layers(const fs::path& file, const Image& like) {
    Image stored = read_image(file);
    Image layers{.width = stored.width, .height = stored.height};
    for (const Channel& wanted : like.channels) {
        Channel* channel = stored.find(wanted.name);
        if (channel == nullptr) {
            throw InputError(
                fmt::format("{}: it has no channel {}; approve again", to_utf8(file), wanted.name));
        }
        layers.channels.push_back(std::move(*channel));
    }
    return layers;
}

}  // namespace

std::optional<GoldenHashes> read_golden(const fs::path& golden) {
    const fs::path folder = current_folder(golden);
    if (!fs::exists(folder / hashes_file)) return std::nullopt;
    const GoldenHashes hashes = parse_golden(read_text(folder / hashes_file), to_utf8(folder / hashes_file));
    verify_file(folder / picture_file, hashes.picture);
    verify_file(folder / layers_file, hashes.layers);
    return hashes;
}

Image golden_layers(const Scene& scene, const Image& frame) {
    Image layers{.width = frame.width, .height = frame.height};
    const FrameLayout layout = frame_layout(scene);
    for (const FrameLayer& layer : layout.layers()) {
        if (layer.name == "position") continue;  // It follows from the depth.
        for (const std::string_view name : layer.channels) {
            Plane& values = layers.channels.emplace_back(*frame.find(name)).values;
            const float step = golden_step(values, layer.kind);
            for (float& value : values) value = std::round(value / step) * step + 0.0F;  // -0 as 0.
        }
    }
    return layers;
}

GoldenComparison compare_golden(const fs::path& golden, const Scene& scene, const Rendered& rendered) {
    GoldenComparison comparison;
    const std::optional<GoldenHashes> hashes = read_golden(golden);
    if (!hashes) return comparison;
    comparison.same_inputs = hashes->inputs == scene_hash(scene);
    if (hashes->values == rendered.exact_hash) {
        comparison.verdict.state = GoldenState::same;
        return comparison;
    }
    comparison.verdict.state =
        comparison.same_inputs ? GoldenState::renderer_changed : GoldenState::scene_changed;
    const Image now = golden_layers(scene, rendered.frame);
    comparison.approved = read_layers(current_folder(golden) / layers_file, now);
    comparison.verdict.resized =
        now.width != comparison.approved.width || now.height != comparison.approved.height;
    if (comparison.verdict.resized) return comparison;
    for (const FrameLayer& layer : layers_held(frame_layout(scene), now)) {
        const LayerError change = layer_error(now, comparison.approved, layer);
        if (change.differing > 0) comparison.verdict.changes.push_back(change);
    }
    return comparison;
}

void write_golden(const fs::path& golden, const Scene& scene, const Rendered& rendered) {
    refuse_foreign_files(golden);
    const Bytes picture = encode_png(scene_picture(scene, rendered.frame));
    const Bytes layers = encode_layers(golden_layers(scene, rendered.frame));
    const std::string hashes = fmt::format(
        "# Written by 'groundtruth approve'.\n"
        "format = 1\nvalues = \"{}\"\ninputs = \"{}\"\npicture = \"{}\"\nlayers = \"{}\"\n",
        hash_text(rendered.exact_hash), hash_text(scene_hash(scene)), hash_text(file_hash(picture)),
        hash_text(file_hash(layers)));
    replace_folder(golden, [&](const fs::path& folder) {
        write_file(folder / picture_file, picture);
        write_file(folder / layers_file, layers);
        write_text(folder / hashes_file, hashes);
    });
}

}  // namespace gt
