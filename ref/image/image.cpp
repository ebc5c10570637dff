#include "image/image.hpp"

#include <algorithm>
#include <utility>

namespace gt {

const Channel* Image::find(std::string_view name) const {
    const auto found = std::ranges::find(channels, name, &Channel::name);
    return found == channels.end() ? nullptr : &*found;
}

Channel* Image::find(std::string_view name) { return const_cast<Channel*>(std::as_const(*this).find(name)); }

Channel& Image::add(std::string name) {
    channels.push_back({std::move(name), Plane(pixels())});
    return channels.back();
}

}  // namespace gt
