#include "render/rvt/page_storage.hpp"

#include <vector>

#include "image/texels/texels.hpp"
#include "texture/srgb_table.hpp"

namespace gt {
namespace {

using Range = Interval<double>;

template <class Value>
Value relative_height(const Value& height, const Volume& volume, const Tolerances& device) {
    return give_or_take((height - volume.origin.z) / volume.size.z, device.float_ulps * float_unit);
}

/// The written value, or the cleared 0 where nothing is drawn.
template <class Value>
Value or_cleared(const WrittenTexel<Value>& texel, const Value& value, const Volume& volume,
                 const Tolerances& device) {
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

double round_to_srgb(double linear, const Tolerances& /*device*/) {
    static const SrgbCodes nearest(0.5);
    return static_cast<double>(nearest(linear)) / 255;
}

Range round_to_srgb(const Range& linear, const Tolerances& device) {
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

struct PagePlace {
    std::size_t texture;
    std::size_t component;
};

struct PageLayout {
    std::size_t textures;
    std::array<TexelFormat, 3> formats;
    std::size_t channels;
    std::array<PagePlace, surface_channels> places;
};

/// The formats are Epic's. The order within a texture is assumed, as is all of the first layout.
const PageLayout& page_layout(PageContent content) {
    using enum TexelFormat;
    static constexpr std::array<PageLayout, 3> layouts{
        {{2, {bc1, bc3}, 6, {{{0, 0}, {0, 1}, {0, 2}, {1, 3}, {1, 1}, {1, 0}}}},
         {2, {bc3, bc3}, 7, {{{0, 0}, {0, 1}, {0, 2}, {0, 3}, {1, 3}, {1, 1}, {1, 2}}}},
         {3, {bc3, bc5, bc1}, 7, {{{0, 3}, {0, 0}, {0, 1}, {1, 0}, {1, 1}, {2, 1}, {2, 2}}}}}};
    return layouts.at(static_cast<std::size_t>(content));
}

void compress(Block<double, surface_channels>& block, const PageLayout& layout,
              const Tolerances& /*device*/) {
    for (std::size_t texture = 0; texture < layout.textures; ++texture) {
        // Red, where no channel of ours takes it, is the constant specular of 0.5.
        std::vector<Texel> values(block_texels, Texel{128.0 / 255, 0, 0, 1});
        const auto for_each_value = [&](const auto& visit) {
            for (std::size_t c = 0; c < layout.channels; ++c) {
                for (int i = 0; layout.places[c].texture == texture && i < block_side * block_side; ++i)
                    visit(block[i][c], values[i][layout.places[c].component]);
            }
        };
        for_each_value([](double ours, double& packed) { packed = ours; });
        const Texels blocks = encode_texels(layout.formats[texture], block_side, block_side, values);
        for (int i = 0; i < block_side * block_side; ++i)
            values[i] = texel_at(blocks, 0, i % block_side, i / block_side);
        for_each_value([](double& ours, double packed) { ours = packed; });
    }
}

/// The encoder is unknown. We assume that it keeps each channel of a 4 x 4 block within the block's own
/// range, plus one endpoint step, plus a quarter of the widest range among the channels that share its
/// endpoints: a line fitted through the texels can overshoot in one channel. A device's decoder then adds its
/// own error.
void compress(Block<Range, surface_channels>& block, const PageLayout& layout, const Tolerances& device) {
    std::array<double, surface_channels> endpoint_step{};
    std::array<std::size_t, surface_channels> endpoints{};  // Equal for channels that share them.
    for (std::size_t c = 0; c < layout.channels; ++c) {
        const auto [texture, component] = layout.places[c];
        const bool alone = component == 3 || layout.formats[texture] == TexelFormat::bc5;
        endpoint_step[c] = alone ? 1.0 / 255 : component == 1 ? 1.0 / 63 : 1.0 / 31;
        endpoints[c] = alone ? layout.formats.size() + c : texture;
    }
    for (const int corner : {0, 4, 4 * block_side, 4 * block_side + 4}) {
        const auto texel = [&](int i) -> auto& { return block[corner + i % 4 + i / 4 * block_side]; };
        std::array<Range, surface_channels> range = texel(0);
        std::array<double, 3 + surface_channels> widest{};
        for (std::size_t c = 0; c < layout.channels; ++c) {
            for (int i = 1; i < 16; ++i) range[c] = hull(range[c], texel(i)[c]);
            widest[endpoints[c]] = max(widest[endpoints[c]], range[c].hi - range[c].lo);
        }
        for (std::size_t c = 0; c < layout.channels; ++c) {
            const Range encoded = give_or_take(range[c], endpoint_step[c] + widest[endpoints[c]] / 4);
            range[c] = saturate(give_or_take(
                encoded, device.block_absolute + device.block_relative * (encoded.hi - encoded.lo)));
        }
        for (int i = 0; i < 16; ++i) texel(i) = range;
    }
}

/// What goes to the page's targets, before they clamp and round it.
template <class Value>
std::array<Value, surface_channels> packed_surface(std::array<Value, surface_channels> surface,
                                                   const Volume& volume) {
    if (holds_ycocg(volume)) {
        const Value r = saturate(surface[0]);
        const Value g = saturate(surface[1]);
        const Value b = saturate(surface[2]);
        surface[0] = 0.25 * (r + 2.0 * g + b);
        surface[1] = 0.5 * (r - b) + chroma_zero;
        surface[2] = 0.25 * (2.0 * g - r - b) + chroma_zero;
    }
    for (const std::size_t c : {3, 4}) surface[c] = (0.5 * surface[c] + 0.5) * (volume.normal_zero / 127.5);
    surface[6] = select(surface[6] < 0.0, Value(0.0), Value(1.0));
    return surface;
}

template <class Value>
Value rounded_channel(const Value& value, std::size_t channel, const Volume& volume,
                      const Tolerances& device) {
    if (volume.storage == PageStorage::exact) return value;
    if (channel < 3 && !holds_ycocg(volume)) return round_to_srgb(value, device);
    // An engine's chroma may have another zero, and so other steps.
    if (is_interval<Value> && (channel == 1 || channel == 2))
        return saturate(give_or_take(value, device.unorm_write_codes / 255));
    return quantize(value, 255, device.unorm_write_codes);
}

}  // namespace

template <class Value>
Block<Value, 1> store_heights(const WrittenBlock<Value>& written, const Volume& volume, Faults faults,
                              const Tolerances& device) {
    Block<Value, 1> block{};
    if (faults.has(Fault::height_pages_empty)) return block;
    for (std::size_t i = 0; i < block_texels; ++i) {
        const Value height = or_cleared(
            written[i], relative_height(written[i].page_height.value_or(written[i].height), volume, device),
            volume, device);
        block[i][0] =
            volume.storage == PageStorage::exact ? height : quantize(height, 65535, device.unorm_write_codes);
    }
    return block;
}

template <class Value>
Block<Value, surface_channels> store_surfaces(const WrittenBlock<Value>& written, const Volume& volume,
                                              Faults faults, const Tolerances& device) {
    Block<Value, surface_channels> block{};
    for (std::size_t i = 0; i < block_texels; ++i) {
        const auto packed = packed_surface(written[i].surface, volume);
        for (std::size_t c = 0; c < surface_channels; ++c) {
            if (faults.has(c < 3 ? Fault::colour_pages_empty : Fault::normal_pages_empty)) continue;
            block[i][c] =
                rounded_channel(or_cleared(written[i], packed[c], volume, device), c, volume, device);
        }
    }
    const bool blocks = volume.storage == PageStorage::bc;
    if (blocks) compress(block, page_layout(volume.content), device);
    if (volume.storage == PageStorage::exact || holds_ycocg(volume)) return block;

    for (auto& texel : block) {
        for (std::size_t c = 0; c < 3; ++c)
            texel[c] = blocks ? srgb_to_linear(texel[c]) : decode_code(texel[c]);
    }
    return block;
}

template Block<double, 1> store_heights(const WrittenBlock<double>&, const Volume&, Faults,
                                        const Tolerances&);
template Block<Range, 1> store_heights(const WrittenBlock<Range>&, const Volume&, Faults, const Tolerances&);
template Block<double, surface_channels> store_surfaces(const WrittenBlock<double>&, const Volume&, Faults,
                                                        const Tolerances&);
template Block<Range, surface_channels> store_surfaces(const WrittenBlock<Range>&, const Volume&, Faults,
                                                       const Tolerances&);

}  // namespace gt
