#pragma once

#include <stdexcept>

#include "groundtruth/export.hpp"

namespace groundtruth {

/// Bad input, or output that cannot be written. A capture that differs is a Result, not an Error.
struct GROUNDTRUTH_API Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace groundtruth
