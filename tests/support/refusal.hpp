#pragma once

#include <gmock/gmock.h>

#include <string>

#include "core/error.hpp"

namespace gt::test {

/// EXPECT_THAT([&] { ... }, refuses("words")): the call throws InputError with those words in its message.
inline auto refuses(const std::string& words) {
    return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
}

}  // namespace gt::test
