#include "judge/frame_diff.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/files.hpp"
#include "exchange/import/screen_map.hpp"
#include "judge/draw_diff.hpp"
#include "judge/profile.hpp"

namespace gt {
namespace {

/// Pictures are held until the end, so only the first draws to differ keep theirs.
constexpr int most_pictures = 8;

/// Without what names a resource or an event, which differs between any two captures.
Json without_identities(Json value) {
    const bool texture = value.contains("about") && value.at("about").is_string();
    const bool target = value.contains("id") && value.at("id").is_number();
    for (const char* key : {"about", "drawn", "id", "name", "before", "after"}) {
        if (texture || target) value.erase(key);
    }
    if (value.is_structured()) {
        for (Json& inner : value) inner = without_identities(std::move(inner));
    }
    return value;
}

std::string part_at(const Json& draw, const char* path) {
    return draw.value(Json::json_pointer(path), Json()).dump();
}

std::string all_inputs(const Json& draw) {
    Json inputs = draw;
    for (const char* key : {"draw", "name", "pixels", "run"}) inputs.erase(key);
    return without_identities(std::move(inputs)).dump();
}

std::string program_key(const Json& draw) {
    return part_at(draw, "/shader/file") + part_at(draw, "/vertices/inputs/shader/file");
}

std::string mesh_key(const Json& draw) {
    return part_at(draw, "/triangles") + part_at(draw, "/vertices/inputs/indices") +
           part_at(draw, "/vertices/inputs/inputs");
}

/// Tells a shadow map's draw from the pre-pass's and the lit one of the same mesh.
std::string pass_key(const Json& draw) {
    std::string key;
    for (const auto& target : draw.at("targets").items())
        key += target.key() + target.value().at("size").dump();
    return key;
}

/// By ever weaker keys, each in order among the draws that are left.
std::vector<PartMatch> match_draws(const std::vector<Json>& old, const std::vector<Json>& now) {
    using Key = std::string (*)(const Json&);
    constexpr std::array<Key, 6> keys{
        all_inputs,
        [](const Json& draw) { return program_key(draw) + mesh_key(draw) + pass_key(draw); },
        [](const Json& draw) { return mesh_key(draw) + pass_key(draw); },
        [](const Json& draw) { return program_key(draw) + part_at(draw, "/triangles"); },
        [](const Json& draw) { return program_key(draw) + pass_key(draw); },
        [](const Json& draw) {
            return part_at(draw, "/triangles") + part_at(draw, "/vertices/inputs/indices") + pass_key(draw);
        }};
    std::vector<PartMatch> matches(now.size());
    std::vector<std::size_t> old_left(old.size());
    std::iota(old_left.begin(), old_left.end(), 0);
    for (const Key key : keys) {
        std::vector<std::size_t> new_left;
        std::vector<std::string> old_keys;
        std::vector<std::string> new_keys;
        old_keys.reserve(old_left.size());
        for (const std::size_t i : old_left) old_keys.push_back(key(old[i]));
        for (std::size_t i = 0; i < now.size(); ++i) {
            matches[i].new_index = i;
            if (!matches[i].old_index) new_keys.push_back(key(now[new_left.emplace_back(i)]));
        }
        std::vector<std::size_t> unmatched;
        for (const auto& [was, is] : match_parts(old_keys, new_keys)) {
            if (was && is) matches[new_left[*is]].old_index = old_left[*was];
            if (was && !is) unmatched.push_back(old_left[*was]);
        }
        old_left = std::move(unmatched);
    }
    // A removed draw stands after the one that it followed.
    for (const std::size_t removed : old_left) {
        const auto earlier = std::ranges::find(matches, std::optional(removed - 1), &PartMatch::old_index);
        matches.insert(earlier == matches.end() ? matches.begin() : earlier + 1, {.old_index = removed});
    }
    return matches;
}

bool changes_a_target(const Json& draw) {
    const Json& targets = draw.at("targets");
    return targets.empty() || std::ranges::any_of(targets, [](const Json& target) {
               return target.at("before") != target.at("after");
           });
}

std::string pictures_of(const Json& draw, const char* when) {
    std::string names;
    for (const Json& target : draw.at("targets")) names += target.at(when).dump();
    return names;
}

/// Where the reference cannot draw one of them, the device's pictures must say.
void compare_undrawable(const Json& old, const Json& now, const std::string& why, Part& part) {
    if (!old.at("targets").empty() && pictures_of(old, "after") == pictures_of(now, "after")) return;
    const auto add = [&](ChangeKind kind, const char* subject, const char* path) {
        const auto of = [&](const Json& draw) {
            return without_identities(draw.value(Json::json_pointer(path), Json()));
        };
        if (of(old) != of(now)) part.changes.push_back({kind, subject});
    };
    add(ChangeKind::program, "pixel stage", "/shader/file");
    add(ChangeKind::uniform, "uniforms", "/shader/numbers");
    add(ChangeKind::uniform, "buffers", "/shader/buffers");
    add(ChangeKind::texture, "textures", "/shader/textures");
    add(ChangeKind::sampler, "samplers", "/shader/samplers");
    add(ChangeKind::state, "depth, stencil or window", "/state");
    add(ChangeKind::state, "blending or masks", "/outputs");
    add(ChangeKind::geometry, "vertices", "/vertices/outputs");
    part.state = PartState::changed;
    part.notes.push_back("its changes were not tried, since " + why);
}

struct WholeFrame {
    explicit WholeFrame(const std::filesystem::path& file)
        : frame(file, {.job = DumpRequest::Job::runs}),
          scenes(frame, frame.scratch() / "frame-assets.toml", load_profile("generic").tolerances) {
        if (frame.head().contains("refusal"))
            throw InputError(fmt::format("{}: {}", to_utf8(file), frame.head().at("refusal").dump()));
    }

    DumpedFrame frame;
    FrameScenes scenes;
    std::vector<Json> draws;
};

Part compare_match(WholeFrame& old, WholeFrame& now, const PartMatch& match, bool simd) {
    const Json& draw = match.new_index ? now.draws[*match.new_index] : old.draws[*match.old_index];
    Part part{.name = fmt::format("draw {}{}", draw.at("draw").get<int>(),
                                  match.new_index ? "" : " of the old frame")};
    if (!match.new_index || !match.old_index) {
        part.state = match.new_index ? PartState::added : PartState::removed;
        part.reaches_pixels = changes_a_target(draw);
        part.notes.push_back(fmt::format("it draws {} triangles", draw.at("triangles").dump()));
        return part;
    }
    const Json& before = old.draws[*match.old_index];
    if (all_inputs(before) == all_inputs(draw)) return part;
    try {
        compare_draws({old.scenes, before}, {now.scenes, draw}, simd, part);
    } catch (const InputError& error) {
        compare_undrawable(before, draw, first_line_of(error), part);
    }
    if (part.state == PartState::same) return part;
    if (before.at("draw") != draw.at("draw")) part.notes.push_back("it was draw " + before.at("draw").dump());
    if (std::ranges::count(part.changes, ChangeKind::texture, &PartChange::kind) > 0 &&
        part_at(draw, "/shader/textures").find("\"drawn\":") != std::string::npos &&
        draw.at("triangles") <= 2)
        part.notes.emplace_back(
            "it reads what earlier draws drew, so this may only follow from their changes");
    return part;
}

/// The record of a refused draw may lack the very inputs that changed.
std::string unexplained_change(const std::vector<Json>& draws) {
    const auto refused =
        std::ranges::find_if(draws, [](const Json& draw) { return !draw.at("refusals").empty(); });
    if (refused == draws.end()) {
        return "the picture differs and no draw's inputs do: look at the order of the draws, and at clears, "
               "copies and compute shaders";
    }
    return fmt::format("the picture differs, perhaps in a draw that cannot be compared, such as {}: {}",
                       refused->at("draw").get<int>(), refused->at("refusals").at(0).get<std::string>());
}

}  // namespace

PartsDiff diff_frames(const std::filesystem::path& old_frame, const std::filesystem::path& new_frame,
                      bool simd, const std::function<void(double)>& progress) {
    progress(0);
    WholeFrame old(old_frame);
    WholeFrame now(new_frame);
    return reading_records([&] {
        for (WholeFrame* side : {&old, &now}) {
            for (const int draw : side->frame.draws()) side->draws.push_back(side->frame.draw(draw));
        }
        PartsDiff diff{.noun = "draw"};
        const std::vector<PartMatch> matches = match_draws(old.draws, now.draws);
        int pictures = 0;
        for (const PartMatch& match : matches) {
            progress(static_cast<double>(diff.parts.size()) / static_cast<double>(matches.size()));
            Part& part = diff.parts.emplace_back(compare_match(old, now, match, simd));
            if (!part.picture || ++pictures <= most_pictures) continue;
            part.notes.push_back(fmt::format("{} pixels changed", part.picture->pixels));
            part.picture.reset();
        }
        Image was = ScreenMap(old.frame).screen();
        Image is = ScreenMap(now.frame).screen();
        const bool comparable = was.width == is.width && was.height == is.height;
        if (comparable && !is.channels.empty()) diff.picture = picture_change(std::move(was), std::move(is));
        if (!diff.differs() && (!comparable || (diff.picture && diff.picture->pixels > 0))) {
            diff.parts.push_back({.name = "the rest of the frame",
                                  .state = PartState::changed,
                                  .notes = {unexplained_change(now.draws)}});
        }
        const auto first = std::ranges::find_if(diff.parts, [](const Part& part) {
            return part.state != PartState::same && part.reaches_pixels;
        });
        if (first != diff.parts.end())
            first->notes.insert(first->notes.begin(), "this is the first whose output differs");
        return diff;
    });
}

}  // namespace gt
