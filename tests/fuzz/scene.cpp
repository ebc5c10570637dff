// libFuzzer entry point for scene files. The part of an input after a NUL is one --set.
// Seed it with scenes/*.toml.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/error.hpp"
#include "load/load_scene.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    const std::size_t end = input.find('\0');
    gt::LoadOptions options;
    if (end != std::string_view::npos) options.overrides.emplace_back(input.substr(end + 1));
    try {
        gt::parse_scene(input.substr(0, end), "no-such-folder/fuzz.toml", options);
    } catch (const gt::InputError&) {
        // A refusal is a correct answer.
    }
    return 0;
}
