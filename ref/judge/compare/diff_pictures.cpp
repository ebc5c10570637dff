#include "judge/compare/diff_pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "image/picture.hpp"
#include "image/write.hpp"

namespace gt {

std::vector<std::filesystem::path> write_diff_pictures(const std::filesystem::path& folder,
                                                       const PairDiff& pair, const DiffImages& images) {
    std::vector<std::filesystem::path> files;
    std::set<std::string> taken;
    const auto write = [&](std::string label, const Plane& errors, double full_scale) {
        // A layer's name comes out of the file, and may hold anything.
        const auto unsafe = [](char c) {
            return !((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '.');
        };
        label = lower_case(label.substr(0, 64));
        std::ranges::replace_if(label, unsafe, '_');
        while (!taken.insert(label).second) label += '_';
        files.push_back(folder / path_from_utf8(fmt::format("{}.{}.png", pair.name, label)));
        write_png(files.back(), heat_picture(errors, images.errors.width, images.errors.height, full_scale));
    };
    for (const Channel& flip : images.flip.channels) write("flip", flip.values, 1);
    for (std::size_t i = 0; i < images.errors.channels.size(); ++i) {
        const LayerDiff& layer = pair.layers[i];
        if (layer.errors.max > 0 || layer.fails())
            write(layer.name, images.errors.channels[i].values, layer.errors.max);
    }
    return files;
}

}  // namespace gt
