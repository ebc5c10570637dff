#include <cstddef>
#include <cstdint>

#include "core/error.hpp"
#include "image/read.hpp"

/// Any bytes after the DDS signature either decode, so that each level's last texel can be read, or are
/// refused.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size < 4 || data[0] != 'D' || data[1] != 'D' || data[2] != 'S' || data[3] != ' ') return -1;
    try {
        const gt::Texels texels = gt::decode_texels({data, size}, "fuzz.dds");
        int level = 0;
        for (const gt::MipLevel& mip : texels.levels) {
            gt::texel_at(texels, level, mip.width - 1, mip.height - 1);
            gt::endpoint_gap_at(texels, level++, mip.width - 1, mip.height - 1);
        }
        gt::decode_image({data, size}, "fuzz.dds");
    } catch (const gt::InputError&) {
        return 0;
    }
    return 0;
}
