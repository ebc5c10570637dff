#include "exchange/import/import.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/text.hpp"
#include "core/whole_folder.hpp"
#include "exchange/import/draw_scene.hpp"
#include "exchange/import/screen_map.hpp"
#include "image/write.hpp"
#include "render/render.hpp"

namespace gt {

std::vector<ListedDraw> list_draws(const DumpedFrame& frame) {
    FrameScenes scenes(frame, frame.scratch() / "listed.toml", {});
    std::vector<ListedDraw> listed;
    for (const int number : frame.draws()) {
        const Json draw = frame.draw(number);
        reading_records([&] {
            DrawSummary summary = scenes.summary(draw);
            listed.push_back({number, draw.at("name"), draw.at("triangles"), draw.at("pixels"),
                              std::move(summary.textures), std::move(summary.refusals)});
        });
    }
    return listed;
}

std::vector<int> draws_at(const DumpedFrame& frame, Pixel pixel, const Tolerances& device) {
    return reading_records([&] {
        ScreenMap map(frame);
        const Image screen = map.screen();
        if (pixel.x < 0 || pixel.y < 0 || pixel.x >= screen.width || pixel.y >= screen.height) {
            throw InputError(fmt::format("pixel {},{} is outside the frame, which is {} x {}", pixel.x,
                                         pixel.y, screen.width, screen.height));
        }
        FrameScenes scenes(frame, frame.scratch() / "picked.toml", device);
        frame.for_each_run([&](std::span<const Json> run) {
            Image drawn;
            try {
                if (run.size() > 1 && colour_target(run[0]) != nullptr)
                    drawn = render(scenes.make(run).loaded.scene).frame;
            } catch (const InputError&) {
                // Then each of the run is taken to have changed all that the run did.
            }
            map.add(run, drawn);
        });
        std::vector<ScreenMap::Touch> touches = map.touches();
        std::erase_if(touches,
                      [&](const auto& touch) { return !touch.holds(screen.index(pixel.x, pixel.y)); });
        if (touches.empty()) throw InputError(fmt::format("no draw changed pixel {},{}", pixel.x, pixel.y));
        std::ranges::reverse(touches);
        std::ranges::stable_partition(touches, [](const auto& touch) { return !touch.copies; });
        std::vector<int> draws(touches.size());
        std::ranges::transform(touches, draws.begin(), &ScreenMap::Touch::draw);
        return draws;
    });
}

ImportedScene import_draws(const DumpedFrame& frame, const std::vector<int>& draws, const std::string& name,
                           const std::filesystem::path& out, const Tolerances& device) {
    if (name.empty() || name.starts_with('.') || name.find_first_of("/\\:") != std::string::npos ||
        lower_case(name) == "captures")
        throw InputError(
            fmt::format("'{}' cannot name a scene; give --name a plain file name other than captures", name));
    const std::filesystem::path assets = path_from_utf8(name);
    const std::filesystem::path scene = path_from_utf8(name + ".toml");
    const std::filesystem::path capture = "captures" / path_from_utf8(name + ".exr");
    std::vector<Json> records;
    records.reserve(draws.size());
    for (const int draw : draws) records.push_back(frame.draw(draw));
    const std::filesystem::path made_in = frame.scratch() / "imported";
    FrameScenes scenes(frame, made_in / scene, device);
    const SceneOfDraws made = reading_records([&] {
        for (const Json& record : records) {
            if (DrawSummary summary = scenes.summary(record); !summary.refusals.empty())
                throw DrawRefusal(record.at("draw"), std::move(summary.refusals));
        }
        return scenes.make(records);
    });
    scenes.write_images(made);
    add_to_folder(out, {assets, capture, scene}, [&](const std::filesystem::path& folder) {
        for (const std::filesystem::path& file : std::filesystem::directory_iterator(made_in / assets)) {
            // The others were the vertex stage's.
            if (file.extension() == ".glsl" || made.toml.find(to_utf8(file.filename())) != std::string::npos)
                write_file(folder / assets / file.filename(), read_file(file));
        }
        write_exr(folder / capture, made.targets.after);
        write_text(folder / scene, made.toml);
    });
    return {out / scene, out / capture, made.loaded.notes};
}

}  // namespace gt
