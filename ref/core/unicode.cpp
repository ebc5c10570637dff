#include "core/unicode.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "core/text.hpp"

namespace gt {
namespace {

const utf8proc_uint8_t* code_units(std::string_view text) {
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

}  // namespace

std::string folded_name(std::string_view name) {
    utf8proc_uint8_t* mapped = nullptr;
    const auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
    const utf8proc_ssize_t size = utf8proc_map(code_units(name), std::ssize(name), &mapped, options);
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
    return size < 0 ? lower_case(name) : std::string(mapped, mapped + size);
}

std::string valid_utf8(std::string_view text) {
    std::string valid;
    while (!text.empty()) {
        utf8proc_int32_t code = 0;
        const utf8proc_ssize_t size = utf8proc_iterate(code_units(text), std::ssize(text), &code);
        const std::size_t taken = size > 0 ? static_cast<std::size_t>(size) : 1;
        valid += size > 0 ? text.substr(0, taken) : "\xEF\xBF\xBD";
        text.remove_prefix(taken);
    }
    return valid;
}

}  // namespace gt
