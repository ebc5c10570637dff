#include "core/toml/document.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <set>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "core/toml/syntax_advice.hpp"

namespace gt {
namespace {

using NodeKind = DocumentNode::Kind;

[[noreturn]] void fail_at(const std::string& source, int line, std::string_view cause) {
    throw InputError(line > 0 ? fmt::format("{}:{}: {}", source, line, cause)
                              : fmt::format("{}: {}", source, cause));
}

/// The index of the last character of the string or comment that opens at `start`.
std::size_t end_of_literal(std::string_view toml, std::size_t start) {
    const char quote = toml[start];
    if (quote == '#') return std::min(toml.find('\n', start), toml.size()) - 1;
    const std::string triple(3, quote);
    const bool multi_line = toml.substr(start, 3) == triple;
    for (std::size_t i = start + (multi_line ? 3 : 1); i < toml.size(); ++i) {
        if (quote == '"' && toml[i] == '\\') {
            ++i;
        } else if (multi_line && toml.substr(i, 3) == triple) {
            return std::min(toml.find_first_not_of(quote, i), toml.size()) - 1;
        } else if (!multi_line && (toml[i] == quote || toml[i] == '\n')) {
            return i;
        }
    }
    return toml.size();
}

/// toml++ limits nested brackets, but recurses without limit on the parts of a dotted key.
void check_dotted_keys(std::string_view toml, const std::string& source) {
    int dots = 0;
    for (std::size_t i = 0; i < toml.size(); ++i) {
        const char c = toml[i];
        if (c == '#' || c == '"' || c == '\'') {
            i = end_of_literal(toml, i);
        } else if (c == '\n' || c == ',' || c == '=') {
            dots = 0;
        } else if (c == '.' && ++dots >= limits::nesting) {
            fail_at(source, 1 + static_cast<int>(std::ranges::count(toml.substr(0, i), '\n')),
                    fmt::format("a key has more than {} parts", limits::nesting));
        }
    }
}

/// Whose words the keys of a table are. A shader's own names are case-sensitive.
enum class Keys { ours, shader, names, texture_names };

Keys keys_under(Keys outer, std::string_view key) {
    if (outer == Keys::names) return outer;
    if (outer == Keys::ours && key == "shader") return Keys::shader;
    if (outer != Keys::shader) return Keys::ours;
    if (key == "textures" || key == "samplers" || key == "buffers") return Keys::texture_names;
    return key == "uniforms" || key == "inputs" || key == "outputs" || key.ends_with("defines") ? Keys::names
                                                                                                : Keys::ours;
}

DocumentNode from_toml(const toml::node& value, const std::string& source, bool numbered, int depth,
                       Keys keys) {
    DocumentNode node;
    node.line = numbered ? std::max(static_cast<int>(value.source().begin.line), 1) : 0;
    if (depth > limits::nesting) {
        fail_at(source, node.line, fmt::format("values are nested more than {} deep", limits::nesting));
    }
    if (const auto* table = value.as_table()) {
        node.in_braces = table->is_inline();
        std::set<std::string> seen;
        for (const auto& [key, child] : *table) {
            const std::string name = keys >= Keys::names ? std::string(key.str()) : canonical_key(key.str());
            DocumentNode& added = node.children.emplace_back(
                from_toml(child, source, numbered, depth + 1, keys_under(keys, name)));
            added.key = name;
            if (!seen.insert(added.key).second) {
                fail_at(source, added.line, fmt::format("{} is given twice, in two spellings", added.key));
            }
        }
        std::ranges::stable_sort(node.children, {}, &DocumentNode::line);
    } else if (const auto* list = value.as_array()) {
        node.kind = NodeKind::list;
        for (const auto& child : *list)
            node.children.push_back(from_toml(child, source, numbered, depth + 1, keys));
    } else if (const auto* text = value.as_string()) {
        node.kind = NodeKind::text;
        node.text = text->get();
    } else if (const auto* flag = value.as_boolean()) {
        node.kind = NodeKind::boolean;
        node.number = flag->get() ? 1 : 0;
    } else if (const auto* whole = value.as_integer()) {
        node.kind = NodeKind::number;
        node.number = static_cast<double>(whole->get());
    } else if (const auto* real = value.as_floating_point()) {
        node.kind = NodeKind::number;
        node.number = real->get();
    } else {
        fail_at(source, node.line, "no key takes a date or a time; put text in quotes");
    }
    return node;
}

DocumentNode override_value(std::string_view text, const std::string& source, Keys keys) {
    const std::string toml = fmt::format("value = {}", text);
    check_dotted_keys(toml, source);
    try {
        const toml::table root = toml::parse(toml);
        if (root.size() != 1) fail_at(source, 0, "one --set takes one value");
        return from_toml(*root.get("value"), source, false, 1, keys);
    } catch (const toml::parse_error& error) {
        if (text.find_first_of("[{\"'") == 0) fail_at(source, 0, syntax_advice(error.description(), ""));
    }
    return {.kind = NodeKind::text, .text = std::string(text)};
}

std::optional<std::size_t> list_index(std::string_view part) {
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), index);
    if (error != std::errc{} || end != part.data() + part.size()) return std::nullopt;
    return index;
}

/// Finds or makes the child that one part of a dotted key names.
DocumentNode& step_into(DocumentNode& node, std::string_view part, const std::string& source) {
    const auto index = list_index(part);
    if (index && node.kind == NodeKind::table) {
        DocumentNode list{.kind = NodeKind::list, .key = node.key, .line = node.line};
        if (!node.children.empty()) list.children.push_back(std::move(node));
        node = std::move(list);
    }
    if (node.kind == NodeKind::list) {
        if (!index) {
            fail_at(source, 0, fmt::format("{0} is a list; name an entry, as in {0}.0.{1}", node.key, part));
        }
        // A map's layers are not in the document, so any of them may be named.
        constexpr std::size_t last_layer = 7;
        if (*index > std::max(node.children.size(), node.key == "layer" ? last_layer : 0)) {
            fail_at(source, 0,
                    fmt::format("there is no {}.{}; the list holds {}, numbered from 0", node.key, *index,
                                node.children.size()));
        }
        node.children.resize(std::max(node.children.size(), *index + 1));
        return node.children[*index];
    }
    if (node.kind != NodeKind::table) {
        fail_at(source, 0, fmt::format("{} is a single value, so it has no key {}", node.key, part));
    }
    const std::string key = canonical_key(part);
    const auto found = std::ranges::find(node.children, key, &DocumentNode::key);
    return found != node.children.end() ? *found : node.children.emplace_back(DocumentNode{.key = key});
}

/// Finds or makes the child that starts `key`, and takes it off. A shader's name may hold dots and brackets.
DocumentNode& step_into_name(DocumentNode& table, std::string_view& key, Keys keys) {
    auto found = std::ranges::find_if(table.children, [&](const DocumentNode& child) {
        const std::string_view rest = key.substr(std::min(child.key.size(), key.size()));
        return key.starts_with(child.key) && (rest.empty() || rest[0] == '.' || rest[0] == '[');
    });
    if (found == table.children.end()) {
        found = table.children.insert(
            found, {.key = std::string(keys == Keys::names ? key : key.substr(0, key.find('.')))});
    }
    key.remove_prefix(std::min(found->key.size() + 1, key.size()));
    return *found;
}

}  // namespace

std::string canonical_key(std::string_view key) {
    std::string result = lower_case(key);
    if (const std::size_t at = result.find("colour"); at != std::string::npos) result.erase(at + 4, 1);
    return result;
}

DocumentNode parse_document(std::string_view toml, const std::string& file) {
    if (toml.starts_with("\xFF\xFE") || toml.starts_with("\xFE\xFF")) {
        fail_at(file, 1, "the file is UTF-16; save it as UTF-8");
    }
    check_dotted_keys(toml, file);
    try {
        return from_toml(toml::parse(toml), file, true, 0, Keys::ours);
    } catch (const toml::parse_error& error) {
        const int line = static_cast<int>(error.source().begin.line);
        for (int before = 1; before < line; ++before) take_line(toml);
        fail_at(file, line, syntax_advice(error.description(), take_line(toml)));
    }
}

void apply_override(DocumentNode& root, std::string_view assignment) {
    const std::string source = fmt::format("--set {}", assignment);
    const std::size_t equals = assignment.find('=');
    std::string_view key = trimmed(assignment.substr(0, equals));
    if (equals == std::string_view::npos || key.empty() || list_index(key.substr(0, key.find('.')))) {
        fail_at(source, 0, "expected KEY=VALUE, as in camera.size=[1920,1080]");
    }
    check_dotted_keys(key, source);

    DocumentNode* node = &root;
    Keys keys = Keys::ours;
    while (!key.empty()) {
        if (keys >= Keys::names && node->kind == NodeKind::table && key[0] != '.') {
            node = &step_into_name(*node, key, keys);
            keys = keys_under(keys, node->key);
            continue;
        }
        const std::size_t end = std::min(key.find_first_of(".[]"), key.size());
        if (end > 0) node = &step_into(*node, key.substr(0, end), source);
        if (end > 0 && !list_index(key.substr(0, end))) keys = keys_under(keys, node->key);
        key.remove_prefix(std::min(end + 1, key.size()));
    }
    if (node == &root) fail_at(source, 0, "the key is empty");
    DocumentNode value = override_value(trimmed(assignment.substr(equals + 1)), source, keys);
    value.key = node->key;
    *node = std::move(value);
}

}  // namespace gt
