#include "image/texels/texels.hpp"

#include "image/convert.hpp"
#include "image/layers.hpp"
#include "image/picture.hpp"
#include "support/images.hpp"

namespace gt::test {
namespace {

using testing::ElementsAre;

Texels one_block(TexelFormat format, std::vector<std::uint8_t> bytes) {
    return {format, {{4, 4, 0}}, std::move(bytes)};
}

TEST(Blocks, Bc1HasThirdsWhenItsFirstEndpointIsGreater) {
    const Texels red_to_blue = one_block(TexelFormat::bc1, {0x00, 0xF8, 0x1F, 0x00, 0b11100100, 0, 0, 0});
    EXPECT_THAT(texel_at(red_to_blue, 0, 0, 0), ElementsAre(1, 0, 0, 1));
    EXPECT_THAT(texel_at(red_to_blue, 0, 1, 0), ElementsAre(0, 0, 1, 1));
    EXPECT_THAT(texel_at(red_to_blue, 0, 2, 0), ElementsAre(2.0 / 3, 0, 1.0 / 3, 1));
    EXPECT_THAT(texel_at(red_to_blue, 0, 3, 0), ElementsAre(1.0 / 3, 0, 2.0 / 3, 1));
}

TEST(Blocks, OnlyBc1HasAMidpointAndTransparentBlack) {
    const std::vector<std::uint8_t> blue_to_red{0x1F, 0x00, 0x00, 0xF8, 0b11100100, 0, 0, 0};
    EXPECT_THAT(texel_at(one_block(TexelFormat::bc1, blue_to_red), 0, 2, 0), ElementsAre(0.5, 0, 0.5, 1));
    EXPECT_THAT(texel_at(one_block(TexelFormat::bc1, blue_to_red), 0, 3, 0), ElementsAre(0, 0, 0, 0));

    std::vector<std::uint8_t> with_alpha{0x00, 0x50, 0, 0, 0, 0, 0, 0};
    with_alpha.insert(with_alpha.end(), blue_to_red.begin(), blue_to_red.end());
    EXPECT_THAT(texel_at(one_block(TexelFormat::bc2, with_alpha), 0, 3, 0),
                ElementsAre(2.0 / 3, 0, 1.0 / 3, 5.0 / 15));
}

TEST(Blocks, Bc4HasSeventhsOrFifthsAndBothEnds) {
    // The first row's indices are 2, 5, 6 and 7.
    const Texels sevenths = one_block(TexelFormat::bc4, {255, 0, 0b10101010, 0b1111, 0, 0, 0, 0});
    const Texels fifths = one_block(TexelFormat::bc4, {0, 255, 0b10101010, 0b1111, 0, 0, 0, 0});
    const auto row = [](const Texels& t) {
        return std::array{texel_at(t, 0, 0, 0)[0], texel_at(t, 0, 1, 0)[0], texel_at(t, 0, 2, 0)[0],
                          texel_at(t, 0, 3, 0)[0]};
    };
    EXPECT_THAT(row(sevenths), ElementsAre(6.0 / 7, 3.0 / 7, 2.0 / 7, 1.0 / 7));
    EXPECT_THAT(row(fifths), ElementsAre(1.0 / 5, 4.0 / 5, 0, 1));
}

TEST(Blocks, EndpointGapIsTheLargerOfRawAndExpanded) {
    // Red 4 of 31 expands to 33 of 255, which is more; blue 1 of 31 to 8 of 255, which is less.
    const Texels block =
        one_block(TexelFormat::bc3, {200, 50, 0, 0, 0, 0, 0, 0, 0x01, 0x20, 0, 0, 0, 0, 0, 0});
    EXPECT_THAT(endpoint_gap_at(block, 0, 1, 2), ElementsAre(33 / 255.0, 0, 1 / 31.0, 150 / 255.0));
}

TEST(EncodeTexels, AGradientSurvivesEveryFormatAtAnOddSize) {
    constexpr int width = 13;
    constexpr int height = 6;
    std::vector<Texel> values;
    for (int i = 0; i < width * height; ++i) {
        const int row = i / width;
        const double t = (i % width + row) / 20.0;
        values.push_back({t, 1 - t, t / 2, 0.55 + t / 2});
    }
    struct Case {
        TexelFormat format;
        int channels;
        double error;  // Half a step of the palette over a block's range of 0.3, and an endpoint's rounding.
    };
    using enum TexelFormat;
    for (const Case& c : {Case{rgba8, 4, 0.5 / 255 + 1e-12},
                          {rgba16, 4, 0.5 / 65535 + 1e-12},
                          {rgba32f, 4, 1e-7},
                          {bc1, 3, 0.05 + 0.5 / 31},
                          {bc2, 4, 0.05 + 0.5 / 31},
                          {bc3, 4, 0.05 + 0.5 / 31},
                          {bc4, 1, 0.15 / 7 + 1.0 / 255},
                          {bc5, 2, 0.15 / 7 + 1.0 / 255}}) {
        const Texels texels = encode_texels(c.format, width, height, values);
        for (int i = 0; i < width * height; ++i) {
            for (int channel = 0; channel < c.channels; ++channel) {
                ASSERT_NEAR(texel_at(texels, 0, i % width, i / width)[channel], values[i][channel], c.error)
                    << static_cast<int>(c.format);
            }
        }
    }
}

TEST(EncodeTexels, Bc1KeepsHoles) {
    const Texels texels = encode_texels(TexelFormat::bc1, 2, 1, {{1, 0, 0, 1}, {1, 0, 0, 0}});
    EXPECT_THAT(texel_at(texels, 0, 0, 0), ElementsAre(1, 0, 0, 1));
    EXPECT_THAT(texel_at(texels, 0, 1, 0), ElementsAre(0, 0, 0, 0));
}

TEST(TexelsFromImage, GreyFillsTheColourAndAlphaIsOpaque) {
    const Texels texels =
        texels_from_image(make_image(1, 1, {"height"}, [](int, int, int) { return 2.5; }), "x");
    EXPECT_THAT(texel_at(texels, 0, 0, 0), ElementsAre(2.5, 2.5, 2.5, 1));
    EXPECT_THAT(
        [] {
            texels_from_image(make_image(1, 1, {"u", "v"}, swirl), "x.exr");
        },
        refuses("x.exr: a texture needs"));
}

TEST(Layers, GroupChannelsAndKeepAlphaApart) {
    const Image image =
        make_image(1, 1, {"A", "B", "G", "R", "depth", "normal.Z", "normal.X", "normal.Y"}, swirl);
    std::vector<std::string> found;
    for (const ImageLayer& layer : layers_of(image)) {
        found.push_back(layer.name + ":");
        for (const Channel* channel : layer.channels) found.back() += channel->name.back();
    }
    EXPECT_THAT(found, ElementsAre("alpha:A", "lit:RGB", "depth:h", "normal:XYZ"));
}

TEST(Picture, ShowsNormalsBiasedColourEncodedAndNaNMagenta) {
    const Image frame =
        make_image(2, 1, {"normal.X", "normal.Y", "normal.Z", "R", "G", "B"}, [](int x, int, int c) {
            return x == 1 ? std::nan("") : c == 2 ? 1 : c < 3 ? 0 : 0.214041;
        });
    const auto shade = [](const Image& p, int x) {
        return std::array{p.channels[0].values[x], p.channels[1].values[x], p.channels[2].values[x]};
    };
    EXPECT_THAT(shade(layer_picture(frame, "normal"), 0), ElementsAre(0.5, 0.5, 1));
    EXPECT_NEAR(shade(frame_picture(frame), 0)[1], 0.5, 1e-6);
    EXPECT_THAT(shade(frame_picture(frame), 1), ElementsAre(1, 0, 1));
}

}  // namespace
}  // namespace gt::test
