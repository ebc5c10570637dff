#include "core/error_message.hpp"

#include <gmock/gmock.h>

#include <filesystem>

#include "core/error.hpp"
#include "core/llvmpipe.hpp"
#include "core/system.hpp"

namespace gt::test {
namespace {

using testing::HasSubstr;

TEST(ErrorMessage, GivesOurWordsAndNoLibrarys) {
    EXPECT_EQ(error_message(InputError("a.toml:3: too long")), "a.toml:3: too long");
    EXPECT_THAT(error_message(std::out_of_range("unordered_map::at")),
                testing::AllOf(HasSubstr("a fault of its own"), testing::Not(HasSubstr("unordered_map"))));
    const std::error_code denied = std::make_error_code(std::errc::permission_denied);
    EXPECT_EQ(error_message(std::filesystem::filesystem_error("in posix_stat", "a/b", denied)),
              "a/b: cannot be used: " + denied.message());
}

TEST(SoftwareDevice, IsAskedForOnlyByWhatMesaTakesForOn) {
    set_environment("GALLIUM_DRIVER", "");
    for (const char* on : {"1", "true", "Yes"}) {
        set_environment("LIBGL_ALWAYS_SOFTWARE", on);
        EXPECT_TRUE(is_software_device_asked_for()) << on;
    }
    for (const char* off : {"0", "false", "no", ""}) {
        set_environment("LIBGL_ALWAYS_SOFTWARE", off);
        EXPECT_FALSE(is_software_device_asked_for()) << off;
    }
}

}  // namespace
}  // namespace gt::test
