#include "core/base64.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace gt {
namespace {

TEST(Base64, GivesTheExamplesOfRfc4648) {
    const std::string plain = "foobar";
    std::size_t size = 0;
    for (const char* text : {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"}) {
        const Bytes bytes(plain.begin(), plain.begin() + static_cast<int>(size++));
        EXPECT_EQ(to_base64(bytes), text);
        EXPECT_EQ(from_base64(text), bytes);
    }
}

TEST(Base64, EveryLengthComesBackFromOneLine) {
    for (std::size_t size = 0; size <= 256; ++size) {
        Bytes bytes(size);
        std::iota(bytes.rbegin(), bytes.rend(), std::uint8_t{0});
        const std::string text = to_base64(bytes);
        EXPECT_EQ(text.size(), (size + 2) / 3 * 4);
        EXPECT_EQ(from_base64(text), bytes);
    }
}

TEST(Base64, TakesMissingPaddingAndRefusesOtherCharacters) {
    EXPECT_EQ(from_base64("Zm8"), (Bytes{'f', 'o'}));
    for (const char* text : {"Zm 8", "Zm8!", "Zm\xC3\xA9", "Zm{8"}) EXPECT_FALSE(from_base64(text)) << text;
}

}  // namespace
}  // namespace gt
