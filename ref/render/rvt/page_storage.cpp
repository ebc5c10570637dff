#include "render/rvt/page_storage.hpp"

#include <algorithm>
#include <vector>

#include "image/texels/texels.hpp"
#include "texture/srgb_table.hpp"

namespace gt {
namespace {

using Range = Interval<double>;

template <class Value>
Value relative_height(const Value& height, const Volume& volume, const Latitude& device) {
    return give_or_take((height - volume.origin.z) / volume.size.z, device.float_ulps * float_unit);
}

/// The written value, or the cleared 0 where nothing is drawn.
template <class Value>
Value or_cleared(const WrittenTexel<Value>& texel, const Value& value, const Volume& volume,
                 const Latitude& device) {
    if (!texel.drawn) return 0.0;
    Value kept = saturate(value);
    if (!volume.clamp_height) {
        const Value height = relative_height(texel.height, volume, device);
        kept = select(height < 0.0 || height > 1.0, Value(0.0), kept);
    }
    if constexpr (is_interval<Value>) {
        if (texel.empty) kept.lo = 0;
    }
    return kept;
}

/// The 8-bit sRGB code of a linear value, as floor(255 * encoded + offset). A table of where each code
/// starts is several times quicker than the curve's power.
class SrgbCodes {
public:
    explicit SrgbCodes(double offset) : offset_(offset) {
        for (std::size_t code = 1; code < 256; ++code)
            starts_[code] = srgb_to_linear((static_cast<double>(code) - offset) / 255);
    }
    double offset() const { return offset_; }
    std::size_t operator()(double linear) const {
        std::size_t code = 0;
        for (std::size_t step = 128; step > 0; step /= 2) code += linear >= starts_[code + step] ? step : 0;
        return code;
    }

private:
    double offset_;
    std::array<double, 256> starts_{};
};

double round_to_srgb(double linear, const Latitude& /*device*/) {
    static const SrgbCodes nearest(0.5);
    return static_cast<double>(nearest(linear)) / 255;
}

Range round_to_srgb(const Range& linear, const Latitude& device) {
    thread_local SrgbCodes up(0.5);
    thread_local SrgbCodes down(0.5);
    if (up.offset() != device.srgb_write_codes) {
        up = SrgbCodes(device.srgb_write_codes);
        down = SrgbCodes(1 - device.srgb_write_codes);
    }
    return {static_cast<double>(down(linear.lo)) / 255, static_cast<double>(up(linear.hi)) / 255};
}

// NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround is a call for each texel.
double decode_code(double stored) { return srgb_table()[static_cast<std::size_t>(stored * 255 + 0.5)]; }
Range decode_code(const Range& stored) { return {decode_code(stored.lo), decode_code(stored.hi)}; }

/// Colour as BC1; roughness, normal y, 0 and normal x as BC3.
void compress(Block<double, surface_channels>& block, const Latitude& /*device*/) {
    std::vector<Texel> colours;
    std::vector<Texel> others;
    for (const auto& [r, g, b, x, y, roughness] : block) {
        colours.push_back({r, g, b, 1});
        others.push_back({roughness, y, 0, x});
    }
    const Texels bc1 = encode_texels(TexelFormat::bc1, block_side, block_side, colours);
    const Texels bc3 = encode_texels(TexelFormat::bc3, block_side, block_side, others);
    for (int i = 0; i < block_side * block_side; ++i) {
        const Texel colour = texel_at(bc1, 0, i % block_side, i / block_side);
        const Texel other = texel_at(bc3, 0, i % block_side, i / block_side);
        block[i] = {colour[0], colour[1], colour[2], other[3], other[1], other[0]};
    }
}

/// The encoder is unknown. We assume that it keeps each channel of a 4 x 4 block within the block's own
/// range, plus one endpoint step, plus a quarter of the widest range among the channels that share its
/// endpoints: a line fitted through the texels can overshoot in one channel. A device's decoder then adds its
/// own error.
void compress(Block<Range, surface_channels>& block, const Latitude& device) {
    constexpr std::array<double, surface_channels> endpoint_step{1.0 / 31,  1.0 / 63, 1.0 / 31,
                                                                 1.0 / 255, 1.0 / 63, 1.0 / 31};
    constexpr std::array<int, surface_channels> endpoints{0, 0, 0, 1, 2, 2};
    for (const int corner : {0, 4, 4 * block_side, 4 * block_side + 4}) {
        const auto texel = [&](int i) -> auto& { return block[corner + i % 4 + i / 4 * block_side]; };
        std::array<Range, surface_channels> range = texel(0);
        std::array<double, 3> widest{};
        for (std::size_t c = 0; c < surface_channels; ++c) {
            for (int i = 1; i < 16; ++i) range[c] = hull(range[c], texel(i)[c]);
            widest[endpoints[c]] = max(widest[endpoints[c]], range[c].hi - range[c].lo);
        }
        for (std::size_t c = 0; c < surface_channels; ++c) {
            const Range encoded = give_or_take(range[c], endpoint_step[c] + widest[endpoints[c]] / 4);
            range[c] = saturate(give_or_take(
                encoded, device.block_absolute + device.block_relative * (encoded.hi - encoded.lo)));
        }
        for (int i = 0; i < 16; ++i) texel(i) = range;
    }
}

}  // namespace

template <class Value>
Block<Value, 1> store_heights(const WrittenBlock<Value>& written, const Volume& volume, Faults faults,
                              const Latitude& device) {
    Block<Value, 1> block{};
    if (faults.has(Fault::height_pages_empty)) return block;
    for (std::size_t i = 0; i < block_texels; ++i) {
        const Value height =
            or_cleared(written[i], relative_height(written[i].height, volume, device), volume, device);
        block[i][0] =
            volume.storage == PageStorage::exact ? height : quantize(height, 65535, device.unorm_write_codes);
    }
    return block;
}

template <class Value>
Block<Value, surface_channels> store_surfaces(const WrittenBlock<Value>& written, const Volume& volume,
                                              Faults faults, const Latitude& device) {
    Block<Value, surface_channels> block{};
    for (std::size_t i = 0; i < block_texels; ++i) {
        for (std::size_t c = 0; c < surface_channels; ++c) {
            if (faults.has(c < 3 ? Fault::colour_pages_empty : Fault::normal_pages_empty)) continue;
            const Value& value = written[i].surface[c];
            const Value kept =
                or_cleared(written[i], c == 3 || c == 4 ? 0.5 * value + 0.5 : value, volume, device);
            if (volume.storage == PageStorage::exact) {
                block[i][c] = kept;
            } else {
                block[i][c] =
                    c < 3 ? round_to_srgb(kept, device) : quantize(kept, 255, device.unorm_write_codes);
            }
        }
    }
    if (volume.storage == PageStorage::exact) return block;

    const bool blocks = volume.storage == PageStorage::bc;
    if (blocks) compress(block, device);
    for (auto& texel : block) {
        for (std::size_t c = 0; c < 3; ++c)
            texel[c] = blocks ? srgb_to_linear(texel[c]) : decode_code(texel[c]);
    }
    return block;
}

template Block<double, 1> store_heights(const WrittenBlock<double>&, const Volume&, Faults, const Latitude&);
template Block<Range, 1> store_heights(const WrittenBlock<Range>&, const Volume&, Faults, const Latitude&);
template Block<double, surface_channels> store_surfaces(const WrittenBlock<double>&, const Volume&, Faults,
                                                        const Latitude&);
template Block<Range, surface_channels> store_surfaces(const WrittenBlock<Range>&, const Volume&, Faults,
                                                       const Latitude&);

}  // namespace gt
