#include "app/view/uniform_tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/toml/document.hpp"

namespace gt {
namespace {

using Written = DocumentNode::Kind;

const DocumentNode* child_named(const DocumentNode* table, std::string_view key) {
    if (table == nullptr) return nullptr;
    const auto found = std::ranges::find(table->children, key, &DocumentNode::key);
    return found != table->children.end() ? &*found : nullptr;
}

Json written_value(const DocumentNode& node) {
    if (node.kind == Written::text) return node.text;
    if (node.kind == Written::number) return node.number;
    if (node.kind == Written::boolean) return node.number != 0;
    Json list = Json::array();
    for (const DocumentNode& child : node.children) list.push_back(written_value(child));
    return list;
}

/// A struct's members get their full names, as in "lights[0].colour".
void add_written_values(const DocumentNode& node, const std::string& name, Json& values) {
    if (node.kind == Written::table) {
        for (const DocumentNode& child : node.children)
            add_written_values(child, name.empty() ? child.key : name + "." + child.key, values);
    } else if (!node.children.empty() && node.children[0].kind == Written::table) {
        for (std::size_t i = 0; i < node.children.size(); ++i)
            add_written_values(node.children[i], fmt::format("{}[{}]", name, i), values);
    } else {
        values[name] = written_value(node);
    }
}

Json uniform_table(const DocumentNode& entry) {
    const DocumentNode* shader = child_named(&entry, "shader");
    const DocumentNode* uniforms = child_named(shader, "uniforms");
    const DocumentNode* nearest = uniforms != nullptr ? uniforms : shader;
    Json values = Json::object();
    if (uniforms != nullptr) add_written_values(*uniforms, "", values);
    return {{"braces", nearest != nullptr && nearest->in_braces}, {"values", values}};
}

}  // namespace

Json uniform_tables(const std::filesystem::path& scene) {
    Json tables = Json::object();
    if (extension_of(scene) == ".scmap") return tables;
    const DocumentNode root = parse_document(read_text(scene), to_utf8(scene));
    for (const char* key : {"terrain", "mesh", "draw"}) {
        const DocumentNode* entries = child_named(&root, key);
        if (entries == nullptr) continue;
        if (entries->kind != Written::list) {
            tables[key].push_back(uniform_table(*entries));
            continue;
        }
        for (const DocumentNode& entry : entries->children) tables[key].push_back(uniform_table(entry));
    }
    return tables;
}

}  // namespace gt
