#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gt {

/// One value of a scene file.
struct DocumentNode {
    enum class Kind { table, list, text, number, boolean };

    Kind kind = Kind::table;
    std::string key;  // In its table, as canonical_key spells it; a name of a shader's is as written.
    std::string text;
    double number = 0;  // 0 or 1 for a boolean.
    std::vector<DocumentNode> children;
    bool in_braces = false;  // An inline table.
    int line = 0;            // 0 for what came from --set.
};

/// Lower case, with "color" for "colour".
std::string canonical_key(std::string_view key);

/// `file` stands for the text in messages.
DocumentNode parse_document(std::string_view toml, const std::string& file);

/// Applies KEY=VALUE. List entries are numbered from 0, and a value that is not TOML is a string.
void apply_override(DocumentNode& root, std::string_view assignment);

}  // namespace gt
