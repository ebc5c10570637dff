#include "exchange/capture/sources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "exchange/capture/layer_names.hpp"
#include "image/formats/image_file.hpp"
#include "image/frame.hpp"

namespace gt {
namespace {

using Path = std::filesystem::path;

bool table_names(const LayerTable& table, std::string_view name) {
    return std::ranges::any_of(table.rules,
                               [&](const auto& entry) { return is_named(name, entry.second.from); });
}

bool is_exr_file(const Path& file) { return extension_of(file) == ".exr"; }

/// A dump has a dozen buffers that we have no use for, so names are looked at before anything is decoded.
std::vector<Path> files_worth_reading(const std::vector<Path>& files, const LayerTable& table) {
    std::vector<Path> named;
    bool any_buffer = false;
    for (const Path& file : files) {
        const std::string stem = to_utf8(file.stem());
        const LayerGuess guess = guess_layer(stem, table.layout);
        const bool has_exr_twin = !is_exr_file(file) && std::ranges::any_of(files, [&](const Path& other) {
            return is_exr_file(other) && other.stem() == file.stem();
        });
        if (has_exr_twin || (guess.layer.empty() && !table_names(table, stem))) continue;
        named.push_back(file);
        any_buffer = any_buffer || guess.layer != "lit";
    }
    if (any_buffer) return named;
    for (const Path& file : files) {  // The layers may be inside.
        if ((files.size() == 1 || is_exr_file(file)) && std::ranges::count(named, file) == 0)
            named.push_back(file);
    }
    return named;
}

/// Empty for a file's own R, G, B and A, or its X, Y and Z if it has no colour.
std::string group_of(const std::string& channel, bool has_colour) {
    if (const std::size_t dot = channel.rfind('.'); dot != std::string::npos) return channel.substr(0, dot);
    const std::string_view own = has_colour ? "RGBA" : "GBAXYZ";
    return channel.size() == 1 && own.find(channel) != std::string_view::npos ? "" : channel;
}

std::vector<Source> split_into_sources(Image& image, const Path& path, const LayerTable& table,
                                       bool only_file) {
    std::vector<Source> sources;
    const bool has_colour = image.find("R") != nullptr;
    for (Channel& channel : image.channels) {
        const std::string group = group_of(channel.name, has_colour);
        auto source = std::ranges::find(sources, group, &Source::name);
        if (source == sources.end())
            source = sources.insert(source, {group, to_utf8(path.filename()), {}, !group.empty()});
        source->in_frame = source->in_frame && std::ranges::count(table.layout.channels(), channel.name) > 0;
        source->channels.push_back(std::move(channel));
    }
    const std::string stem = to_utf8(path.stem());
    const bool alone = sources.size() == 1 && !image.attributes.contains(std::string(device_attribute));
    const bool stem_counts =
        !only_file || !guess_layer(stem, table.layout).layer.empty() || table_names(table, stem);
    for (Source& source : sources) {
        if (source.name.empty()) source.name = alone && stem_counts ? stem : "lit";
    }
    return sources;
}

}  // namespace

std::string Source::label() const {
    return file.starts_with(name + ".") ? file : fmt::format("{} in {}", name, file);
}

Sources read_sources(const std::vector<Path>& files, const LayerTable& table) {
    Sources sources;
    const std::vector<Path> wanted = files_worth_reading(files, table);
    for (const Path& path : files) {
        const std::string name = to_utf8(path.filename());
        if (std::ranges::count(wanted, path) == 0) {
            sources.unread.push_back(name);
            continue;
        }
        ImageFile file = read_image_file(path);
        Image& image = file.image;
        if (!sources.list.empty() && (image.width != sources.width || image.height != sources.height)) {
            throw InputError(fmt::format(
                "{}: {} x {}, but {} is {} x {}; a capture's images must be of one size", to_utf8(path),
                image.width, image.height, sources.list[0].file, sources.width, sources.height));
        }
        sources.width = image.width;
        sources.height = image.height;
        for (const std::string& note : file.notes) sources.notes.push_back(fmt::format("{}: {}", name, note));
        for (const ImageExtra& extra : file.extras) {
            if (!extra.name.starts_with("mip"))
                sources.notes.push_back(name + ": pixels outside the display window are left out");
        }
        std::ranges::move(split_into_sources(image, path, table, files.size() == 1),
                          std::back_inserter(sources.list));
        sources.attributes.merge(image.attributes);

        // Stop at the second frame of a sequence, not after decoding them all.
        const Source& last = sources.list.back();
        const Source& first = *std::ranges::find(sources.list, last.name, &Source::name);
        if (&first != &last) {
            throw InputError(
                fmt::format("{}: both {} and {} hold {}; name one file, or keep one capture to a folder",
                            to_utf8(path.parent_path()), first.file, last.file, last.name));
        }
    }
    return sources;
}

}  // namespace gt
