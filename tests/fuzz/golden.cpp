#include "judge/golden/golden.hpp"

#include <cstddef>
#include <cstdint>

#include "core/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        gt::parse_golden({reinterpret_cast<const char*>(data), size}, "golden.toml");
    } catch (const gt::InputError&) {
        return 0;  // Refusing is fine; anything else that ends the call is a finding.
    }
    return 0;
}
