#include "load/mesh/gltf_document.hpp"

#include <fmt/format.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <charconv>

#include "core/base64.hpp"
#include "core/error.hpp"
#include "core/limits.hpp"
#include "image/formats/little_endian.hpp"
#include "load/assets.hpp"

namespace gt {
namespace {

using ByteSpan = std::span<const std::uint8_t>;

/// Skeletons make node chains far longer than any JSON nesting.
constexpr int deepest_gltf_node = 256;

constexpr auto known_extensions = std::to_array<std::string_view>(
    {"KHR_mesh_quantization", "KHR_texture_transform", "EXT_meshopt_compression",
     "KHR_draco_mesh_compression", "KHR_materials_pbrSpecularGlossiness", "KHR_texture_basisu",
     "EXT_texture_webp", "MSFT_texture_dds"});

ByteSpan within(ByteSpan bytes, std::size_t offset, std::size_t length, std::string_view what) {
    if (offset <= bytes.size() && length <= bytes.size() - offset) return bytes.subspan(offset, length);
    throw InputError(fmt::format("truncated; {} runs past its {} bytes", what, bytes.size()));
}

/// Section 4.4: after a 12-byte header, each chunk has its length and its type. JSON comes first.
std::array<ByteSpan, 2> glb_chunks(ByteSpan bytes) {
    if (bytes.size() < 4 || !std::ranges::equal(bytes.first(4), std::string_view("glTF"))) return {bytes, {}};
    const auto chunk = [&](std::size_t at, std::string_view what) {
        return within(bytes, at + 8, load_le<std::uint32_t>(within(bytes, at, 8, what).data()), what);
    };
    const ByteSpan text = chunk(12, "its JSON chunk");
    const std::size_t next = 20 + text.size();
    return {ByteSpan(text.begin(), std::ranges::find(text, 0)),  // Some writers pad with zeros.
            next + 8 <= bytes.size() ? chunk(next, "its binary chunk") : ByteSpan{}};
}

void check_json_depth(const nlohmann::json& value, int depth) {
    if (!value.is_structured()) return;
    if (depth > limits::nesting) {
        throw InputError(fmt::format("its JSON is nested more than {} deep", limits::nesting));
    }
    for (const nlohmann::json& child : value) check_json_depth(child, depth + 1);
}

/// Section 3.5.2: the nodes form disjoint strict trees.
void check_node_trees(const nlohmann::json& nodes) {
    const std::size_t none = nodes.size();
    std::vector<std::size_t> parent(nodes.size(), none);
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        for (const std::size_t child : nodes[node].value("children", std::vector<std::size_t>{})) {
            if (child >= none || parent[child] != none) {
                throw InputError(fmt::format("node {} is missing, or is a child twice", child));
            }
            parent[child] = node;
        }
    }
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        int depth = 0;
        for (std::size_t above = parent[node]; above != none; above = parent[above]) {
            if (++depth <= deepest_gltf_node) continue;
            throw InputError(fmt::format("node {} is its own ancestor, or has more than {} of them", node,
                                         deepest_gltf_node));
        }
    }
}

ByteSpan buffer_range(const std::deque<Bytes>& buffers, const nlohmann::json& range) {
    const std::size_t buffer = range.at("buffer");
    if (buffer >= buffers.size()) throw InputError(fmt::format("there is no buffer {}", buffer));
    return within(buffers[buffer], range.value("byteOffset", std::size_t{0}), range.at("byteLength"),
                  fmt::format("a view of buffer {}", buffer));
}

/// The library asserts the extension's rules for strides, so they are checked here.
Bytes meshopt_decoded(ByteSpan packed, const nlohmann::json& coding) {
    const std::size_t count = coding.at("count");
    const std::size_t stride = coding.at("byteStride");
    const std::string mode = coding.at("mode");
    const std::string filter = coding.value("filter", "NONE");
    const bool vertices = mode == "ATTRIBUTES" && stride % 4 == 0 && stride > 0 && stride <= 256;
    const bool indices =
        (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) && (stride == 2 || stride == 4);
    const auto unfilter = filter == "OCTAHEDRAL" && stride <= 8   ? meshopt_decodeFilterOct
                          : filter == "QUATERNION" && stride == 8 ? meshopt_decodeFilterQuat
                          : filter == "EXPONENTIAL"               ? meshopt_decodeFilterExp
                                                                  : nullptr;
    constexpr std::size_t best_ratio = 64;  // Sixteen zeros in two bits.
    const bool allowed = filter == "NONE" ? vertices || indices : vertices && unfilter != nullptr;
    if (allowed && count <= best_ratio * packed.size() / stride) {
        auto* decode = meshopt_decodeVertexBuffer;
        if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
        if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
        Bytes bytes(count * stride);
        if (decode(bytes.data(), count, stride, packed.data(), packed.size()) == 0) {
            if (unfilter != nullptr) unfilter(bytes.data(), count, stride);
            return bytes;
        }
    }
    throw InputError(
        fmt::format("its EXT_meshopt_compression data is damaged, or does not fit {:.200}", coding.dump()));
}

}  // namespace

GltfDocument::GltfDocument(std::filesystem::path path, Assets& assets) : file(std::move(path)) {
    const Bytes bytes = read_file(file);
    const auto [text, binary] = glb_chunks(bytes);
    root = nlohmann::json::parse(text.data(), text.data() + text.size());
    check_json_depth(root, 0);
    check_node_trees(json_at(root, "/nodes"));
    if (const auto lacking = foreign_extensions(json_at(root, "/extensionsRequired")); !lacking.empty()) {
        throw InputError(fmt::format("it requires {}, which we do not read; export it without. We read {}",
                                     fmt::join(lacking, " and "), fmt::join(known_extensions, ", ")));
    }
    for (const nlohmann::json& buffer : json_at(root, "/buffers")) {
        const std::string uri = buffer.value("uri", "");
        Bytes& data = buffers.emplace_back();
        if (json_at(buffer, "/extensions/EXT_meshopt_compression/fallback") == true) continue;
        if (uri.starts_with("data:")) {
            data = data_uri_bytes(uri);
        } else if (!uri.empty()) {
            data = read_file(assets.locate(file.parent_path(), percent_decoded(uri)));
        } else if (buffers.size() == 1) {
            data.assign(binary.begin(), binary.end());
        }
    }
    for (std::size_t i = 0; i < json_at(root, "/bufferViews").size(); ++i) {
        nlohmann::json& described = root["bufferViews"].at(i);
        const nlohmann::json coding = json_at(described, "/extensions/EXT_meshopt_compression");
        if (!coding.is_null())
            described.update(new_view(meshopt_decoded(buffer_range(buffers, coding), coding)));
        view(i);  // Refuses one that runs past its buffer.
    }
}

ByteSpan GltfDocument::view(std::size_t index) const {
    return buffer_range(buffers, root.at("bufferViews").at(index));
}

nlohmann::json GltfDocument::new_view(Bytes bytes) {
    buffers.push_back(std::move(bytes));
    return {{"buffer", buffers.size() - 1}, {"byteOffset", 0}, {"byteLength", buffers.back().size()}};
}

const nlohmann::json& json_at(const nlohmann::json& object, std::string_view path) {
    static const nlohmann::json absent;
    const nlohmann::json::json_pointer pointer{std::string(path)};
    return object.contains(pointer) ? object.at(pointer) : absent;
}

Bytes data_uri_bytes(std::string_view uri) {
    constexpr std::string_view mark = ";base64,";
    const std::size_t start = uri.find(mark);
    if (start == std::string_view::npos) throw InputError("a data URI is not in base64");
    std::optional<Bytes> bytes = from_base64(uri.substr(start + mark.size()));
    if (!bytes) throw InputError("a data URI holds a character that is not base64");
    return std::move(*bytes);
}

std::string percent_decoded(std::string_view uri) {
    std::string text;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        unsigned code = 0;
        const bool escaped = uri[i] == '%' && i + 2 < uri.size() &&
                             std::from_chars(&uri[i + 1], &uri[i + 2] + 1, code, 16).ptr == &uri[i + 2] + 1;
        text += escaped ? static_cast<char>(code) : uri[i];
        if (escaped) i += 2;
    }
    return text;
}

std::vector<std::string> foreign_extensions(const nlohmann::json& list) {
    std::vector<std::string> names;
    for (const nlohmann::json& name : list) {
        if (std::ranges::count(known_extensions, name.get<std::string>()) == 0) names.push_back(name);
    }
    return names;
}

}  // namespace gt
