#pragma once

#include <string_view>

#include "scene/fault.hpp"

namespace gt {

/// A fault in the words of whoever wired the shader. Both start in lower case and have no full stop.
struct Advice {
    std::string_view symptom;
    std::string_view fix;
};

Advice fault_advice(Fault fault);

}  // namespace gt
