#pragma once

#include <exception>
#include <string>

namespace gt {

/// What a user is told of anything that was thrown. The words of a library's own exception mean nothing to
/// them, so those are given only if GROUNDTRUTH_DEBUG is set.
std::string error_message(const std::exception& error);

/// Of a JSON parser's exception, what it says of the text.
std::string without_exception_name(const std::exception& error);

}  // namespace gt
