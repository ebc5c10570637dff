#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "unreal/circuit.hpp"

namespace gt::wiring {

/// Of a whole vector. Anything else, and the result of a function that we do not have, is unknown.
enum class Space : std::uint8_t { unknown, tangent, world, mixed };

/// What a channel depends on, as bits.
namespace on {
inline constexpr unsigned world_xy = 1, world_z = 2, parameter = 4, pixel = 8, pages = 16, page_height = 32,
                          noise = 64, unknown = 128;
}

struct Traits {
    Space space = Space::unknown;
    int source = -1;         // The step that gave it that space.
    bool is_pages = false;   // Part of it is the pages' normal.
    bool projected = false;  // A normal map read at world positions, which may be meant as world-space.
    int unnormalised = -1;   // A mix with the pages' normal that no Normalize has followed.
    std::array<unsigned, 4> channels{};  // A scalar fills all four.

    bool depends(unsigned bits) const {
        return ((channels[0] | channels[1] | channels[2] | channels[3]) & bits) != 0;
    }
};

/// Follows spaces and dependencies down a circuit. Parameters' values play no part, since artists tune them.
class Flow {
public:
    Flow(const unreal::Circuit& circuit, Space pages) : circuit_(circuit), pages_(pages) {}

    /// As it arrives at the link's pin.
    Traits at(const unreal::Link& link);

    /// The inputs whose space becomes the step's.
    std::vector<unreal::Link> carriers(const unreal::Step& step) const;

private:
    Traits arriving(const unreal::Link& link) const;
    Traits of(int index) const;
    void add_channels(const unreal::Step& step, Traits& traits) const;
    void add_space(int index, Traits& traits) const;
    bool is_normal_map(const unreal::Step& step) const;

    const unreal::Circuit& circuit_;
    Space pages_;
    std::vector<Traits> traits_;
};

/// "Tangent" or "World" in a Transform's "TransformSourceType" or "TransformType".
Space transform_space(const unreal::Node& node, std::string_view key);

}  // namespace gt::wiring
