#include "load/shader/bind.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace gt {

void Binder::refuse_unknown(const Setting& entry, std::string_view kind,
                            const std::vector<std::string>& declared) const {
    if (lenient) return;
    const std::string& file = shader.pixel->sources[0].name;
    if (declared.empty()) entry.fail(fmt::format("is not declared: {} has no {}", file, kind));
    std::vector<std::string_view> names(declared.begin(), declared.end());
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    entry.fail(fmt::format("names no {} of {}; did you mean {}? Declared: {:.600}", kind, file,
                           nearest_word(entry.name(), names), fmt::format("{}", fmt::join(names, ", "))));
}

std::vector<Setting> named_entries(const Setting& table) {
    if (table && !table.is(DocumentNode::Kind::table)) table.refuse("a table, as in { NAME = VALUE }");
    return table.children();
}

}  // namespace gt
