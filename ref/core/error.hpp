#pragma once

#include <stdexcept>

namespace gt {

/// Bad input, or output that cannot be written. The message says where, what, and what would be accepted.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// No usable OpenGL device.
struct DeviceError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace gt
