#include "texture/srgb_table.hpp"

#include "core/math/functions.hpp"

namespace gt {

const std::array<double, 256>& srgb_table() {
    static const auto table = [] {
        std::array<double, 256> values{};
        for (int code = 0; code < 256; ++code) values[code] = srgb_to_linear(code / 255.0);
        return values;
    }();
    return table;
}

}  // namespace gt
