#include "core/error_message.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <new>

#include "core/error.hpp"
#include "core/files.hpp"

namespace gt {

std::string error_message(const std::exception& error) {
    if (dynamic_cast<const InputError*>(&error) != nullptr ||
        dynamic_cast<const DeviceError*>(&error) != nullptr)
        return error.what();
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
        return "out of memory; try a smaller frame or smaller assets";
    if (const auto* file = dynamic_cast<const std::filesystem::filesystem_error*>(&error))
        return fmt::format("{}: cannot be used: {}", to_utf8(file->path1()), file->code().message());
    const std::string message =
        "groundtruth could not handle this input, through a fault of its own. Please report it, with the "
        "command "
        "and its files";
    return message + (std::getenv("GROUNDTRUTH_DEBUG") != nullptr
                          ? fmt::format(". The cause: {}", error.what())
                          : "; GROUNDTRUTH_DEBUG=1 adds the cause");
}

std::string without_exception_name(const std::exception& error) {
    const std::string text = error.what();
    return text.starts_with("[json.exception.") ? text.substr(text.find(']') + 2) : text;
}

}  // namespace gt
