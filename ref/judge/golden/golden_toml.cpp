// Apart from golden.cpp, so that it can be fuzzed without linking the renderer.

#include <charconv>

#include "core/toml/setting.hpp"
#include "judge/golden/golden.hpp"

namespace gt {
namespace {

std::uint64_t read_hash(const Setting& setting) {
    const std::string text = setting.required("a hash").prose();
    const char* end = text.data() + text.size();
    std::uint64_t hash = 0;
    if (text.size() != 16 || std::from_chars(text.data(), end, hash, 16).ptr != end)
        setting.refuse("16 hexadecimal digits");
    return hash;
}

}  // namespace

GoldenHashes parse_golden(std::string_view toml, const std::string& file) {
    const DocumentNode document = parse_document(toml, file);
    const Setting root(document, file);
    const int format = root["format"].required("the format's number").whole(1, 1, 3);
    const bool with_programs = format >= 2;
    root.allow({"format", "values", "inputs", "picture", "layers", "programs", "spare"});
    if (root["programs"] && !with_programs) root["programs"].fail("needs format = 2");
    if (root["spare"] && format < 3) root["spare"].fail("needs format = 3");
    return {.values = read_hash(root["values"]),
            .inputs = read_hash(root["inputs"]),
            .picture = read_hash(root["picture"]),
            .layers = read_hash(root["layers"]),
            .programs = with_programs ? std::optional(read_hash(root["programs"])) : std::nullopt,
            .spare = format == 3 ? std::optional(read_hash(root["spare"])) : std::nullopt};
}

}  // namespace gt
