#include "core/llvmpipe.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <string_view>

#include "core/system.hpp"
#include "core/text.hpp"

namespace gt {

void ask_llvmpipe_to_filter_in_float() {
    // The second gives each pixel, not each quad, its own explicit level, bias or gradient.
    if (std::getenv("GALLIVM_PERF") == nullptr)
        set_environment("GALLIVM_PERF", "no_aos_sampling,no_quad_lod");
}

bool is_software_device_asked_for() {
    const auto variable = [](const char* name) {
        const char* const value = std::getenv(name);
        return lower_case(value == nullptr ? "" : value);
    };
    constexpr std::array<std::string_view, 5> on{"1", "y", "yes", "t", "true"};
    return std::ranges::count(on, variable("LIBGL_ALWAYS_SOFTWARE")) > 0 ||
           !variable("GALLIUM_DRIVER").empty();
}

}  // namespace gt
