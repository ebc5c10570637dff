#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <algorithm>
#include "image/image.hpp"

/// What changed between two things that are made of named parts: a material's nodes, an effect's techniques
/// or a frame's draws.
namespace gt {

enum class PartState { same, changed, added, removed, broken };
enum class ChangeKind { program, state, uniform, texture, sampler, geometry, wire, value };

std::string_view part_state_name(PartState state);
std::string_view change_kind_name(ChangeKind kind);

struct PartChange {
    ChangeKind kind = ChangeKind::value;
    std::string subject;               // A pin, a uniform, a state, or a function with its file and line.
    std::string old_value, new_value;  // Empty on the side that has none.
    std::optional<double> explains;    // The share of the changed pixels that this change alone accounts for.
};

/// A measure on both sides, such as texture reads a pixel.
struct Figure {
    std::string name;  // As a JSON key: "texture_reads".
    double old_value = 0, new_value = 0;
};

/// Both sides, drawn in one scene.
struct PictureChange {
    Image old_frame, new_frame;
    std::int64_t pixels = 0;  // That differ.
    std::vector<Figure> figures;
};

struct Part {
    std::string name;
    PartState state = PartState::same;
    std::string title;  // What its author sees, where the name is only an identifier.
    std::vector<PartChange> changes;
    std::string error;           // Why it is broken.
    bool reaches_pixels = true;  // False if it is known to feed no output on either side.
    std::vector<std::string> notes;
    std::optional<PictureChange> picture;
};

struct PartsDiff {
    std::string old_file, new_file;
    std::string noun;         // "node", "technique", "shader" or "draw".
    std::vector<Part> parts;  // In the order to tell them.
    std::vector<std::string> notes;
    std::optional<PictureChange> picture;  // Of the whole.
    std::string graph;                     // Of two material graphs, as JSON for the report's page.

    /// Whether anything changed that can affect a pixel.
    bool differs() const;
};

/// Places in two lists. One is absent for a part that was added or removed.
struct PartMatch {
    std::optional<std::size_t> old_index, new_index;
};

/// Pairs equal keys, the nth of one list with the nth of the other. In the new order, then the removed.
std::vector<PartMatch> match_parts(std::span<const std::string> old_keys,
                                   std::span<const std::string> new_keys);

template <class Item, class Key>
std::vector<PartMatch> match_parts(const std::vector<Item>& before, const std::vector<Item>& after, Key key) {
    std::vector<std::string> old_keys(before.size());
    std::vector<std::string> new_keys(after.size());
    std::ranges::transform(before, old_keys.begin(), key);
    std::ranges::transform(after, new_keys.begin(), key);
    return match_parts(old_keys, new_keys);
}

/// Counts the pixels at which any channel that both frames have differs by over `tolerance`. NaN equals NaN.
/// The frames are of one size.
PictureChange picture_change(Image old_frame, Image new_frame, double tolerance = 0);

}  // namespace gt
