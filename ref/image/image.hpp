#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace gt {

/// Leaves new elements unset, so that a large plane's memory is first touched by the threads that fill it.
template <class T>
struct Unset : std::allocator<T> {
    template <class U>
    struct rebind {  // NOLINT(readability-identifier-naming): the allocator protocol's name.
        using other = Unset<U>;
    };
    template <class U, class... Args>
    void construct(U* place, Args&&... args) {
        if constexpr (sizeof...(Args) > 0) std::construct_at(place, std::forward<Args>(args)...);
    }
};

/// One value a pixel, row by row from the top.
using Plane = std::vector<float, Unset<float>>;

/// How finely the file stored a channel.
struct Precision {
    enum class Kind { floating, unorm, snorm };
    Kind kind = Kind::floating;
    int bits = 23;  // Of the mantissa (23 float, 10 half), or of the whole normalised integer.
};

/// The curve that stored values carry. A channel's is one of the first two; the others befall captures.
enum class Transfer { linear, srgb, gamma22, inverse_srgb };

/// A form in which values were once held: value = scale * (stored, its curve undone) + offset.
struct Encoding {
    Precision precision;
    Transfer curve = Transfer::linear;
    double scale = 1;
    double offset = 0;
};

struct Channel {
    std::string name;
    Plane values;  // As stored: integers scaled to [0, 1], no curve undone.
    Precision precision;
    Transfer transfer = Transfer::linear;
    std::vector<Encoding> history;  // Of a decoded capture: the forms its values went through, last first.
};

struct Image {
    int width = 0;
    int height = 0;
    std::vector<Channel> channels;
    std::map<std::string, std::string> attributes;  // EXR header strings.

    std::size_t pixels() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
    std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * static_cast<std::size_t>(width) + static_cast<std::size_t>(x);
    }

    /// Null if there is no such channel.
    const Channel* find(std::string_view name) const;
    Channel* find(std::string_view name);

    /// Appends a channel with unset values. Earlier planes' data stays where it is.
    Channel& add(std::string name);
};

struct Pixel {
    int x = 0;
    int y = 0;
};

}  // namespace gt
