#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "image/read.hpp"
#include "judge/compare/diff.hpp"

namespace gt {
namespace {

namespace fs = std::filesystem;

/// By path within the folder.
using ImagesByName = std::map<std::string, fs::path>;

ImagesByName images_under(const fs::path& folder, std::vector<std::string>& left_out) {
    ImagesByName images;
    try {
        for (const auto& entry : fs::recursive_directory_iterator(folder)) {
            const bool is_folder = entry.is_directory();
            if (!is_folder && is_image_file(entry.path())) {
                images.emplace(to_utf8(entry.path().lexically_relative(folder)), entry.path());
            } else if (!is_folder || entry.is_symlink()) {
                left_out.push_back(to_utf8(entry.path()));
            }
        }
    } catch (const fs::filesystem_error& error) {
        throw InputError(fmt::format("{}: cannot read: {}", to_utf8(folder), error.code().message()));
    }
    return images;
}

std::string loose_name(const std::string& name) { return lower_case(name.substr(0, name.rfind('.'))); }

/// Pairs that lack their second file take a file left over in `b` with the same name but for its extension
/// and letter case, where there is just one on each side.
void pair_loosely(std::vector<FilePair>& pairs, ImagesByName& b) {
    std::map<std::string, std::pair<std::vector<FilePair*>, std::vector<std::string>>> namesakes;
    for (FilePair& pair : pairs) {
        if (pair.b.empty()) namesakes[loose_name(pair.name)].first.push_back(&pair);
    }
    for (const auto& [name, path] : b) namesakes[loose_name(name)].second.push_back(name);
    for (const auto& [name, sides] : namesakes) {
        if (sides.first.size() == 1 && sides.second.size() == 1)
            sides.first[0]->b = b.extract(sides.second[0]).mapped();
    }
}

}  // namespace

FilePairs pair_files(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    const bool a_folder = fs::is_directory(a, ignored);
    const bool b_folder = fs::is_directory(b, ignored);
    if (!a_folder || !b_folder) {
        for (const fs::path& path : {a, b}) {
            if (!fs::exists(path, ignored))
                throw InputError(fmt::format("{}: there is no such file or folder", to_utf8(path)));
        }
        const fs::path name = (a_folder ? b : a).filename();
        return {{{to_utf8(name), a_folder ? a / name : a, b_folder ? b / name : b}}, {}};
    }

    FilePairs out;
    const ImagesByName in_a = images_under(a, out.left_out);
    ImagesByName in_b = images_under(b, out.left_out);
    if (in_a.empty() && in_b.empty()) {
        throw InputError(fmt::format("neither {} nor {} holds a PNG, JPEG, TGA, BMP, EXR or DDS file",
                                     to_utf8(a), to_utf8(b)));
    }
    for (const auto& [name, path] : in_a) {
        const auto twin = in_b.extract(name);
        out.pairs.push_back({name, path, twin ? twin.mapped() : fs::path()});
    }
    pair_loosely(out.pairs, in_b);
    for (const auto& [name, path] : in_b) out.pairs.push_back({name, {}, path});
    std::ranges::sort(out.left_out);
    return out;
}

}  // namespace gt
