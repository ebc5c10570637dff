#include <cstddef>
#include <cstdint>

#include "core/error.hpp"
#include "shader/compile/bytecode/records.hpp"

/// The names, signatures and counts of any bytes are either read or refused.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        gt::bytecode::read_records({data, size}, "fuzz.cso");
    } catch (const gt::InputError&) {
        return 0;
    }
    return 0;
}
