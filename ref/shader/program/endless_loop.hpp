#pragma once

#include "core/error.hpp"

namespace gt::shader {

/// Unlike our other refusals of a shader, this one is the shader's fault on any device.
struct EndlessLoop : InputError {
    using InputError::InputError;
};

}  // namespace gt::shader
