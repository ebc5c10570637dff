#include "core/llvmpipe.hpp"

#include <cstdlib>
#include <string_view>

#include "core/system.hpp"

namespace gt {

void ask_llvmpipe_to_filter_in_float() {
    // The second gives each pixel, not each quad, its own explicit level, bias or gradient.
    if (std::getenv("GALLIVM_PERF") == nullptr) set_environment("GALLIVM_PERF", "no_aos_sampling,no_quad_lod");
}

std::string name_with_filtering(const std::string& device) {
    const char* const flags = std::getenv("GALLIVM_PERF");
    const bool in_float = flags != nullptr && device.find("llvmpipe") != std::string::npos &&
                          std::string_view(flags).find("no_aos_sampling") != std::string_view::npos;
    return in_float ? device + ", filtering in float" : device;
}

}  // namespace gt
