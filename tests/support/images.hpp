#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <fstream>
#include <functional>
#include <sstream>

#include "image/image.hpp"
#include "support/folders.hpp"
#include "support/refusal.hpp"

namespace gt::test {

using ValueAt = std::function<double(int x, int y, int channel)>;

inline Image make_image(int width, int height, const std::vector<std::string>& channels,
                        const ValueAt& value) {
    Image image{width, height};
    for (int c = 0; c < std::ssize(channels); ++c) {
        Plane& plane = image.add(channels[c]).values;
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) plane[image.index(x, y)] = static_cast<float>(value(x, y, c));
        }
    }
    return image;
}

/// From 0.05 to 0.95, with no symmetry and no two channels alike. It is smooth, and takes any position.
inline double swirl(double x, double y, int channel) {
    return 0.5 + 0.45 * std::sin(0.21 * x + 0.004 * y * y + 2.0 * channel) *
                     std::cos(0.17 * y + 0.05 * x * channel);
}

inline Image swirl_image(int width = 48, int height = 40) {
    return make_image(width, height, {"R", "G", "B"}, swirl);
}

/// The rows of a set's EXPECTED.tsv by column name; none if the public data is absent.
inline std::vector<std::map<std::string, std::string>> expected_rows(const std::string& set) {
    std::ifstream in(shared_folder() / "data" / set / "EXPECTED.tsv");
    std::vector<std::map<std::string, std::string>> rows;
    std::string titles;
    std::getline(in, titles);
    for (std::string line; std::getline(in, line);) {
        std::istringstream names(titles);
        std::istringstream cells(line);
        auto& row = rows.emplace_back();
        for (std::string name; std::getline(names, name, '\t');) std::getline(cells, row[name], '\t');
    }
    return rows;
}

}  // namespace gt::test
