#include "exchange/capture/stored_targets.hpp"

#include <fmt/core.h>

#include <array>

#include "core/error.hpp"

namespace gt {
namespace {

std::string storage_attribute(const std::string& channel) { return "storage " + channel; }

/// A float's number is that of its mantissa's bits.
std::string storage_name(const Encoding& storage) {
    constexpr std::array kinds{"mantissa", "unorm", "snorm"};
    return fmt::format(
        "{}{}",
        storage.curve == Transfer::srgb ? "srgb" : kinds.at(static_cast<std::size_t>(storage.precision.kind)),
        storage.precision.bits);
}

}  // namespace

void record_storage(Image& capture, const std::string& channel, const Encoding& storage) {
    capture.attributes[storage_attribute(channel)] = storage_name(storage);
}

bool recall_storage(const Image& capture, Channel& channel) {
    const auto stated = capture.attributes.find(storage_attribute(channel.name));
    if (stated == capture.attributes.end()) return false;
    using enum Precision::Kind;
    for (int bits = 1; bits <= 23; ++bits) {
        for (const Encoding& storage : {Encoding{{floating, bits}}, Encoding{{unorm, bits}},
                                        Encoding{{snorm, bits}}, Encoding{{unorm, bits}, Transfer::srgb}}) {
            if (storage_name(storage) != stated->second) continue;
            // OpenGL and Vulkan allow either neighbouring code, where one encoding allows for 0.6 of a step.
            // llvmpipe keeps to that with 8 bits, and not with 10.
            channel.history.assign(storage.precision.kind != floating && bits != 8 ? 2 : 1, storage);
            return true;
        }
    }
    throw InputError(
        fmt::format("the capture's header has {} = {}; it must be such as unorm8, srgb8 or mantissa10",
                    stated->first, stated->second));
}

}  // namespace gt
