#include "load/mesh/model_gltf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"

namespace gt {
namespace {

/// Skeletons make node chains far longer than any JSON nesting.
constexpr int deepest_gltf_node = 256;

/// glTF 2.0 section 4.4: a 12-byte header, then the first chunk's length and type.
std::span<const std::uint8_t> gltf_json(std::span<const std::uint8_t> bytes, const std::string& name) {
    constexpr std::size_t start = 20;
    if (bytes.size() < 4 || !std::ranges::equal(bytes.first(4), std::string_view("glTF"))) return bytes;
    std::size_t length = 0;
    for (std::size_t i = 0; i < 4 && bytes.size() >= start; ++i)
        length |= std::size_t{bytes[12 + i]} << (8 * i);
    if (bytes.size() < start || length > bytes.size() - start) {
        throw InputError(
            fmt::format("{}: truncated; its JSON chunk runs past its {} bytes", name, bytes.size()));
    }
    const auto chunk = bytes.subspan(start, length);
    return {chunk.begin(), std::ranges::find(chunk, 0)};  // Some writers pad with zeros.
}

void check_json_depth(const nlohmann::json& value, int depth, const std::string& name) {
    if (!value.is_structured()) return;
    if (depth > limits::nesting) {
        throw InputError(fmt::format("{}: its JSON is nested more than {} deep", name, limits::nesting));
    }
    for (const nlohmann::json& child : value) check_json_depth(child, depth + 1, name);
}

/// Section 3.5.2: the nodes form disjoint strict trees.
void check_node_trees(const nlohmann::json& nodes, const std::string& name) {
    const std::size_t none = nodes.size();
    std::vector<std::size_t> parent(nodes.size(), none);
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        for (const std::size_t child : nodes[node].value("children", std::vector<std::size_t>{})) {
            if (child >= none || parent[child] != none) {
                throw InputError(fmt::format("{}: node {} is missing, or is a child twice", name, child));
            }
            parent[child] = node;
        }
    }
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        int depth = 0;
        for (std::size_t above = parent[node]; above != none; above = parent[above]) {
            if (++depth <= deepest_gltf_node) continue;
            throw InputError(fmt::format("{}: node {} is its own ancestor, or has more than {} of them", name,
                                         node, deepest_gltf_node));
        }
    }
}

}  // namespace

void check_gltf_structure(const std::filesystem::path& file) {
    const std::string name = to_utf8(file);
    const Bytes bytes = read_file(file);
    const auto text = gltf_json(bytes, name);
    try {
        const auto root = nlohmann::json::parse(text.data(), text.data() + text.size());
        check_json_depth(root, 0, name);
        if (root.contains("nodes") && root["nodes"].is_array()) check_node_trees(root["nodes"], name);
    } catch (const nlohmann::json::exception& error) {
        throw InputError(fmt::format("{}: not glTF: {:.200}", name, error.what()));
    }
}

}  // namespace gt
