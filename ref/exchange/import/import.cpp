#include "exchange/import/import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/embedded.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "core/whole_folder.hpp"
#include "exchange/capture/stored_targets.hpp"
#include "exchange/import/draw_shader.hpp"
#include "image/frame.hpp"
#include "image/read.hpp"
#include "image/transfer.hpp"
#include "image/write.hpp"
#include "load/load_scene.hpp"

namespace gt {

const EmbeddedFiles& import_scripts();

namespace {

namespace fs = std::filesystem;

/// Gives `use` the dump's frame.json.
template <class Use>
auto with_dumped_frame(const fs::path& dump, const Use& use) {
    try {
        const Json frame = Json::parse(read_file(dump / "frame.json"));
        if (frame.at("format") != 1)
            throw InputError("frame.json is from another version of dump_frame.py; use this one's");
        if (frame.contains("error")) throw InputError(frame.at("error").get<std::string>());
        return use(frame);
    } catch (const Json::exception& error) {
        throw InputError(fmt::format("frame.json is not as dump_frame.py writes it: {}", error.what()));
    }
}

/// The targets around the draws, under the frame's channel names.
struct TargetImages {
    Image before, after;
    std::vector<bool> changed;
};

void add_target_channel(const Channel& before, const Channel& after, const std::string& name,
                        TargetImages& images) {
    const Encoding storage{after.precision, after.name == "A" ? Transfer::linear : after.transfer};
    record_storage(images.after, name, storage);
    Plane& old_values = images.before.add(name).values;
    Plane& new_values = images.after.add(name).values;
    for (std::size_t i = 0; i < new_values.size(); ++i) {
        const bool same =
            std::bit_cast<std::uint32_t>(before.values[i]) == std::bit_cast<std::uint32_t>(after.values[i]);
        if (!same) images.changed[i] = true;
        // A target that was never cleared may hold anything.
        old_values[i] =
            std::isfinite(before.values[i]) ? static_cast<float>(decode_value(storage, before.values[i])) : 0;
        new_values[i] = same ? old_values[i] : static_cast<float>(decode_value(storage, after.values[i]));
    }
}

Image dumped_image(const fs::path& dump, const Json& file, const Image& like) {
    Image image = read_image(dumped_file(dump, file));
    if (image.width != like.width || image.height != like.height)
        throw InputError("the draw's targets differ in size");
    return image;
}

/// Of each output, the components that its target has and that the write mask lets through.
TargetImages read_target_images(const fs::path& dump, const Json& frame,
                                const std::vector<DrawShader::Output>& outputs) {
    const Json& draw = frame.at("draws").at(0);
    const Image first =
        read_image(dumped_file(dump, frame.at("images").at(std::to_string(outputs.at(0).target)).at(0)));
    TargetImages images{
        {first.width, first.height}, {first.width, first.height}, std::vector<bool>(first.pixels())};
    images.after.attributes[std::string(device_attribute)] = frame.at("device");
    for (const auto& [target, layer, components] : outputs) {
        const Json& files = frame.at("images").at(std::to_string(target));
        const Image before = dumped_image(dump, files.at(0), first);
        const Image after = dumped_image(dump, files.at(1), first);
        const auto written = draw.at("targets").at(std::to_string(target)).at("channels").get<std::string>();
        for (const char letter : std::string_view("RGBA").substr(0, components)) {
            const std::string channel(1, letter);
            if (written.find(letter) == std::string::npos || before.find(channel) == nullptr ||
                after.find(channel) == nullptr)
                continue;
            add_target_channel(*before.find(channel), *after.find(channel),
                               layer == "lit" ? channel : fmt::format("{}.{}", layer, letter), images);
        }
    }
    if (images.after.channels.empty())
        throw InputError("the draw's write masks let none of its outputs through");
    return images;
}

/// The depth of what others drew. Where a draw showed and left the depth as it was, that depth is its own,
/// from a pre-pass, or else lies behind it; either way it hides nothing.
Image depth_of_others(const fs::path& dump, const Json& frame, const TargetImages& images, bool less) {
    const Json& files = frame.at("images").at("depth");
    const Image before = dumped_image(dump, files.at(0), images.after);
    const Image after = dumped_image(dump, files.at(1), images.after);
    Image depth{before.width, before.height};
    Plane& values = depth.add("Z").values = before.channels.at(0).values;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (images.changed[i] && after.channels.at(0).values[i] == values[i]) values[i] = less ? 2 : -1;
    }
    return depth;
}

std::string toml_lines(const Json& table) {
    std::string text;
    for (const auto& entry : table.items()) {
        const std::string line = toml_value({{entry.key(), entry.value()}});
        text += line.substr(2, line.size() - 4) + '\n';
    }
    return text;
}

/// Writes the draws' assets into `folder`, and gives their tables.
std::string write_draws(const fs::path& dump, const Json& draws, const fs::path& folder,
                        std::vector<DrawShader::Output>& outputs) {
    const std::string name = to_utf8(folder.filename());
    DumpedShaders shaders(dump);
    std::set<std::string> files;
    std::string toml;
    for (const Json& draw : draws) {
        DrawShader shader = shaders.of(draw, name);
        if (!toml.empty() && shader.refusals.empty() && shader.outputs != outputs)
            shader.refusals.emplace_back("its outputs are not those of the draws before it");
        const int number = draw.at("draw");
        if (!shader.refusals.empty())
            throw InputError(
                fmt::format("draw {} cannot be judged: {}", number, fmt::join(shader.refusals, "; ")));
        outputs = shader.outputs;
        files.merge(shader.files);
        Json table{{"name", fmt::format("draw {}", number)}};
        table.update(draw.at("raster"));
        for (const char* key : {"vertices", "triangles"}) {
            const auto file = draw.at("mesh").at(key).get<std::string>();
            files.insert(file);
            table[key] = fmt::format("{}/{}", name, file);
        }
        toml += fmt::format("\n[[draw]]\n{}attributes = [\n", toml_lines(table));
        for (const Json& attribute : draw.at("attributes"))
            toml += fmt::format("    {},\n", toml_value(attribute));
        toml += "]\n" + shader.toml;
    }
    for (const std::string& file : files) write_file(folder / file, read_file(dumped_file(dump, file)));
    return toml;
}

/// The scene comes last, so that it never names a file that is not there.
void publish_import(const fs::path& scratch, const fs::path& out, const std::vector<fs::path>& parts) {
    add_to_folder(out, parts, [&](const fs::path& hidden) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(scratch)) {
            const fs::path file = entry.path().lexically_relative(scratch);
            const auto holds_it = [&](const fs::path& part) { return part == file || part == *file.begin(); };
            if (entry.is_regular_file() && std::ranges::any_of(parts, holds_it))
                write_file(hidden / file, read_file(entry));
        }
    });
}

}  // namespace

std::string_view dump_frame_script() { return import_scripts().at("dump_frame.py"); }

FrameListing list_draws(const fs::path& dump) {
    return with_dumped_frame(dump, [&](const Json& frame) {
        FrameListing listing{frame.at("api"), frame.at("device")};
        DumpedShaders shaders(dump);
        for (const Json& draw : frame.at("draws")) {
            const DrawShader shader = shaders.of(draw, "");
            listing.draws.push_back({draw.at("draw"), draw.at("name"), draw.at("triangles"),
                                     draw.at("pixels"), shader.textures, shader.refusals});
        }
        return listing;
    });
}

ImportedScene import_draws(const fs::path& dump, const std::string& name, const fs::path& out,
                           const fs::path& scratch) {
    if (name.empty() || name.starts_with('.') || name.find_first_of("/\\:") != std::string::npos ||
        lower_case(name) == "captures")
        throw InputError(
            fmt::format("'{}' cannot name a scene; give --name a plain file name other than captures", name));
    const fs::path assets = path_from_utf8(name);
    const fs::path scene = path_from_utf8(name + ".toml");
    const fs::path capture = "captures" / path_from_utf8(name + ".exr");
    return with_dumped_frame(dump, [&](const Json& frame) {
        if (!frame.contains("chosen"))
            throw InputError(
                "this folder only lists the draws; run dump_frame.py again with the draws to take");
        std::vector<DrawShader::Output> outputs;
        const std::string draws = write_draws(dump, frame.at("draws"), scratch / assets, outputs);
        const TargetImages images = read_target_images(dump, frame, outputs);
        write_exr(scratch / assets / "before.exr", images.before);
        write_exr(scratch / capture, images.after);

        const Json& first = frame.at("draws").at(0);
        Json target{{"size", {images.after.width, images.after.height}}, {"before", name + "/before.exr"}};
        target.update(first.at("depth"));
        if (target.at("depth_test") != "none") {
            write_exr(scratch / assets / "depth.exr",
                      depth_of_others(dump, frame, images, target.at("depth_test") == "less"));
            target["depth_before"] = name + "/depth.exr";
        }
        write_text(scratch / scene,
                   fmt::format("# From a RenderDoc capture, replayed on {}.\nformat = 1\n\n[target]\n{}{}",
                               toml_value(frame.at("device")), toml_lines(target), draws));
        ImportedScene imported{
            out / scene, out / capture, frame.at("device"), {}, load_scene(scratch / scene).notes};

        std::int64_t fragments = 0;
        for (const Json& draw : frame.at("draws")) {
            imported.draws.push_back(draw.at("draw"));
            fragments += draw.at("pixels").get<std::int64_t>();
        }
        const std::int64_t changed = std::ranges::count(images.changed, true);
        if (target.at("depth_test") != "none" && first.at("writes_depth") == false && fragments > changed) {
            imported.notes.push_back(
                fmt::format("{} changed {}, with depth tested and not written: if several passed at one "
                            "pixel, the device kept "
                            "the last, and the scene keeps the nearest",
                            counted(fragments, "fragment"), counted(changed, "pixel")));
        }
        publish_import(scratch, out, {assets, capture, scene});
        return imported;
    });
}

}  // namespace gt
