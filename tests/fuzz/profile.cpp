#include "judge/profile.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "core/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    gt::Profile profile;
    try {
        profile = gt::parse_profile({reinterpret_cast<const char*>(data), size}, "profile.toml");
    } catch (const gt::InputError&) {
        return 0;
    }
    // What was read must survive being written, unless escapes take it past the limit on size.
    const std::string text = gt::profile_text(profile);
    if (text.size() < 8192 && gt::parse_profile(text, "written.toml").sources != profile.sources)
        std::abort();
    return 0;
}
