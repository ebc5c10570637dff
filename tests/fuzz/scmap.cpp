#include <cstddef>
#include <cstdint>

#include "core/error.hpp"
#include "load/faf/map_masks.hpp"
#include "load/faf/map_technique.hpp"
#include "load/faf/scmap_file.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const gt::Scmap map = gt::parse_scmap({data, size}, "fuzz.scmap");
        const gt::MapTechnique technique = gt::map_technique(map.technique);
        gt::make_texture("normal", gt::embedded_normal_map(map), false);
        map.water_map.decode();
        const gt::MaskPair masks{gt::make_texture("mask 0", map.masks.front().decode(), false),
                                 gt::make_texture("mask 1", map.masks.back().decode(), false)};
        gt::weights_from_opacities(masks, technique.strata, technique.drawn_as.half_range);
    } catch (const gt::InputError&) {
        return 0;  // A refusal is a right answer.
    }
    return 0;
}
