#include "judge/golden/golden.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/folder_entries.hpp"
#include "core/hash.hpp"
#include "core/output_guard.hpp"
#include "core/whole_folder.hpp"
#include "image/frame.hpp"
#include "image/read.hpp"
#include "image/write.hpp"
#include "judge/golden/rewrite.hpp"
#include "judge/golden/scene_hash.hpp"
#include "judge/golden/scene_picture.hpp"
#include "judge/golden/stored_programs.hpp"
#include "judge/layer_error.hpp"
#include "judge/pass_changes.hpp"
#include "scene/draw.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view hashes_file = "golden.toml";
constexpr std::string_view picture_file = "picture.png";
constexpr std::string_view layers_file = "layers.exr";
constexpr std::string_view programs_file = "programs.json";

std::uint64_t file_hash(const Bytes& bytes) {
    ContentHash hash;
    hash.add_bytes(bytes);
    return hash.value();
}

/// Empty if the frame has no spare channel.
std::optional<std::uint64_t> spare_hash(const Image& frame) {
    std::optional<ContentHash> hash;
    for (const Channel& channel : frame.channels) {
        if (!is_spare_channel(channel.name)) continue;
        if (!hash) hash.emplace();
        for (const float value : channel.values)
            hash->add_word(std::isnan(value) ? 1 : std::bit_cast<std::uint32_t>(value));
    }
    return hash ? std::optional(hash->value()) : std::nullopt;
}

void verify_file(const fs::path& file, std::uint64_t hash) {
    const Bytes bytes = read_file(file);
    if (file_hash(bytes) == hash) return;
    // This names the cause if it can: truncated, or a Git LFS pointer.
    if (is_image_file(file)) decode_image(bytes, to_utf8(file));
    throw InputError(fmt::format("{}: not the file that was approved with {}; restore it, or approve again",
                                 to_utf8(file), hashes_file));
}

/// The step to which a layer is rounded. Goldens live in git, and noisy low bits do not compress. A power of
/// two keeps each value exact.
float golden_step(const Plane& values, LayerKind kind) {
    if (kind == LayerKind::label) return 1;
    if (kind == LayerKind::direction) return 1.0F / 32;
    if (kind == LayerKind::colour) return 1.0F / 128;
    int exponent = 0;
    std::frexp(std::ranges::max(values), &exponent);
    return std::ldexp(1.0F, std::max(exponent, -100) - 10);
}

bool is_exact_as_half(float value) {
    const float size = std::abs(value);
    constexpr std::uint32_t extra_mantissa = (1U << 13U) - 1;
    return size == 0 ||
           (size >= 0x1p-14F && size <= 65504 && (std::bit_cast<std::uint32_t>(size) & extra_mantissa) == 0);
}

Bytes encode_layers(const Image& layers) {
    const bool half = std::ranges::all_of(layers.channels, [](const Channel& channel) {
        return std::ranges::all_of(channel.values, is_exact_as_half);
    });
    return encode_exr(layers, {.half = half, .compression = ExrCompression::piz});
}

bool has_other_channels(const Image& a, const Image& b) {
    return !std::ranges::is_permutation(a.channels, b.channels, {}, &Channel::name, &Channel::name);
}

/// The golden's channels in the order of `like`; an EXR sorts them by name.
Image read_layers(const fs::path& file, const Image& like) {
    Image layers = read_image(file);
    std::ranges::stable_sort(layers.channels, {}, [&](const Channel& channel) {
        return std::ranges::find(like.channels, channel.name, &Channel::name);
    });
    return layers;
}

/// Says where the frame differs from the golden's rounded layers.
void compare_layers(const fs::path& folder, const GoldenHashes& hashes, const Scene& scene,
                    const Image& frame, GoldenComparison& comparison) {
    Image now = golden_layers(scene, frame);
    if (!hashes.spare)
        std::erase_if(now.channels, [](const Channel& channel) { return is_spare_channel(channel.name); });
    comparison.approved = read_layers(folder / layers_file, now);
    const Image& approved = comparison.approved;
    GoldenVerdict& verdict = comparison.verdict;
    verdict.resized = now.width != approved.width || now.height != approved.height;
    verdict.other_layers = has_other_channels(now, approved);
    if (verdict.resized) return;
    for (const FrameLayer& layer : layers_held(frame_layout(scene), approved)) {
        if (now.find(layer.channels[0]) == nullptr) continue;
        const LayerError change = layer_error(now, approved, layer);
        if (change.differing > 0) verdict.changes.push_back(change);
    }
}

/// Whether either frame shows the draw. A grid also shows in pages.
bool is_seen(const Draw& draw, const Image& before, const Image& after) {
    const auto shows = [&](float object) {
        return draw.writes_pages ? object != sky_object : object == static_cast<float>(draw.object);
    };
    return std::ranges::any_of(before.find("object")->values, shows) ||
           std::ranges::any_of(after.find("object")->values, shows);
}

Scene with_programs(Scene scene, const ScenePrograms& programs) {
    for (const Draw& draw : draws_of(scene)) passes_of(scene, draw.owner) = programs.at(draw.owner + 1);
    return scene;
}

/// For a scene that is the golden's but for its programs. False if those no longer give the approved values.
bool compare_programs(const ScenePrograms& programs, const GoldenHashes& hashes, const Scene& scene,
                      const Rendered& rendered, bool simd, GoldenComparison& comparison) {
    const Scene approved = with_programs(scene, programs);
    Rendered before = render(approved, {.simd = simd, .hash = true});
    if (before.exact_hash != hashes.values) return false;

    GoldenVerdict& verdict = comparison.verdict;
    verdict.state = GoldenState::shader_equivalent;
    RewriteComparison rewrite = compare_rewrite({approved, before.frame}, {scene, rendered.frame}, simd);
    verdict.other_layers = has_other_channels(before.frame, rendered.frame);
    if (rewrite.change || verdict.other_layers) {
        verdict.state = GoldenState::shader_changed;
        verdict.shader = std::move(rewrite.change);
        verdict.changes = std::move(rewrite.layers);
        comparison.changed = std::move(rewrite.changed);
        comparison.approved = std::move(before.frame);
        return true;
    }
    // Several meshes may share a program, and one in view is enough.
    const std::vector<std::uint64_t> old_code = code_hashes(programs);
    const std::vector<std::uint64_t> new_code = code_hashes(programs_of(scene));
    std::map<std::uint64_t, bool> seen;
    for (const Draw& draw : draws_of(scene)) {
        const int i = draw.owner + 1;
        if (new_code[i] == old_code[i] || seen[new_code[i]]) continue;
        seen[new_code[i]] = is_seen(draw, before.frame, rendered.frame);
    }
    comparison.shader_unseen = std::ranges::any_of(seen, [](const auto& entry) { return !entry.second; });
    return true;
}

/// Of the passes that the golden and the scene both have, by their places.
std::vector<PartChange> changed_bindings(const fs::path& file, const ScenePrograms& now) {
    const Bytes text = read_file(file);
    const ScenePrograms approved =
        parse_programs(std::string(text.begin(), text.end()), to_utf8(file), now).programs;
    std::vector<PartChange> changes;
    for (std::size_t owner = 0; owner < now.size() && approved.size() == now.size(); ++owner) {
        for (std::size_t pass = 0; pass < std::min(approved[owner].size(), now[owner].size()); ++pass) {
            for (const PassChange& change : binding_changes(approved[owner][pass], now[owner][pass])) {
                if (std::ranges::none_of(changes, [&](const PartChange& known) {
                        return known.kind == change.said.kind && known.subject == change.said.subject;
                    }))
                    changes.push_back(change.said);
            }
        }
    }
    return changes;
}

}  // namespace

std::optional<GoldenHashes> read_golden(const fs::path& golden) {
    const fs::path folder = current_folder(golden);
    if (!fs::exists(folder / hashes_file)) return std::nullopt;
    const GoldenHashes hashes = parse_golden(read_text(folder / hashes_file), to_utf8(folder / hashes_file));
    verify_file(folder / picture_file, hashes.picture);
    verify_file(folder / layers_file, hashes.layers);
    if (hashes.programs) verify_file(folder / programs_file, *hashes.programs);
    return hashes;
}

Image golden_layers(const Scene& scene, const Image& frame) {
    Image layers{.width = frame.width, .height = frame.height};
    const FrameLayout layout = frame_layout(scene);
    for (const FrameLayer& layer : layout.layers()) {
        if (layer.name == "position") continue;  // It follows from the depth.
        for (const std::string_view name : layer.channels) {
            Plane& values = layers.channels.emplace_back(*frame.find(name)).values;
            const float step = golden_step(values, layer.kind);
            for (float& value : values) value = std::round(value / step) * step + 0.0F;  // -0 as 0.
        }
    }
    return layers;
}

GoldenComparison compare_golden(const fs::path& golden, const Scene& scene, const Rendered& rendered,
                                bool simd) {
    GoldenComparison comparison;
    const std::optional<GoldenHashes> hashes = read_golden(golden);
    if (!hashes) return comparison;
    const fs::path folder = current_folder(golden);
    bool drawn_otherwise = false;
    const std::optional<std::uint64_t> spare = spare_hash(rendered.frame);
    std::optional<std::uint64_t> approved_spare = hashes->spare ? hashes->spare : spare;
    comparison.same_inputs =
        hashes->inputs == (hashes->programs ? hash_without_shaders(scene) : scene_hash(scene));
    if (hashes->programs && comparison.same_inputs) {
        const ScenePrograms now = programs_of(scene);
        const Bytes text = read_file(folder / programs_file);
        const StoredPrograms stored =
            parse_programs(std::string(text.begin(), text.end()), to_utf8(folder / programs_file), now);
        comparison.same_inputs = passes_hash(stored.programs) == passes_hash(now);
        if (!stored.lost_textures && code_hashes(stored.programs) != code_hashes(now)) {
            if (compare_programs(stored.programs, *hashes, scene, rendered, simd, comparison))
                return comparison;
            drawn_otherwise = true;
        }
        // Format 2 has no hash of them, but can draw them.
        if (spare && !hashes->spare && !stored.lost_textures && !comparison.same_inputs)
            approved_spare = spare_hash(render(with_programs(scene, stored.programs), {.simd = simd}).frame);
    }

    const bool same_values = hashes->values == rendered.exact_hash && approved_spare == spare;
    GoldenVerdict& verdict = comparison.verdict;
    // The hash of the values does not cover the layers' names, which other inputs may have changed.
    if (!same_values || !comparison.same_inputs)
        compare_layers(folder, *hashes, scene, rendered.frame, comparison);
    if (same_values && !verdict.other_layers) {
        return {.verdict = {.state = GoldenState::same}, .same_inputs = comparison.same_inputs};
    }
    verdict.state = comparison.same_inputs || drawn_otherwise ? GoldenState::renderer_changed
                                                              : GoldenState::scene_changed;
    if (verdict.state == GoldenState::scene_changed && hashes->programs)
        verdict.bindings = changed_bindings(folder / programs_file, programs_of(scene));
    return comparison;
}

void refuse_to_replace_others(const fs::path& golden) {
    if (!fs::exists(golden)) return;
    if (!fs::is_directory(golden))
        refuse_to_write(to_utf8(golden) + ": is a file, where the golden's folder would go; move it away");
    // One that has lost its hashes still has both images. Pictures alone are someone else's.
    const bool ours = is_marked(golden / hashes_file, "'groundtruth approve'") ||
                      is_marked(golden / hashes_file, "\nvalues = ") ||
                      (fs::exists(golden / picture_file) && fs::exists(golden / layers_file));
    const std::array parts{hashes_file, picture_file, layers_file, programs_file};
    for (const fs::directory_entry& entry : fs::directory_iterator(golden)) {
        refuse_if_input(entry);
        const std::string name = to_utf8(entry.path().filename());
        if (is_litter(entry) || (ours && entry.is_regular_file() && std::ranges::count(parts, name) > 0))
            continue;
        refuse_to_write(
            fmt::format("{}: is not part of a golden, and approving would delete it; move it away",
                        to_utf8(entry.path())));
    }
}

void write_golden(const fs::path& golden, const Scene& scene, const Rendered& rendered) {
    refuse_to_replace_others(golden);
    const Bytes picture = encode_png(scene_picture(scene, rendered.frame));
    const Bytes layers = encode_layers(golden_layers(scene, rendered.frame));
    const std::string text = programs_text(programs_of(scene));
    const Bytes programs(text.begin(), text.end());
    const std::optional<std::uint64_t> spare = spare_hash(rendered.frame);
    std::string hashes = fmt::format(
        "# Written by 'groundtruth approve'.\n"
        "format = {}\nvalues = \"{}\"\ninputs = \"{}\"\npicture = \"{}\"\nlayers = \"{}\"\n",
        programs.empty() ? 1
        : spare          ? 3
                         : 2,
        hash_text(rendered.exact_hash), hash_text(hash_without_shaders(scene)), hash_text(file_hash(picture)),
        hash_text(file_hash(layers)));
    if (!programs.empty()) hashes += fmt::format("programs = \"{}\"\n", hash_text(file_hash(programs)));
    if (spare) hashes += fmt::format("spare = \"{}\"\n", hash_text(*spare));
    replace_folder(golden, [&](const fs::path& folder) {
        write_file(folder / picture_file, picture);
        write_file(folder / layers_file, layers);
        if (!programs.empty()) write_file(folder / programs_file, programs);
        write_text(folder / hashes_file, hashes);
    });
}

}  // namespace gt
