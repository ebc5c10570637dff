#include "judge/under_test.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "image/frame.hpp"

namespace gt {
namespace {

/// Geometry and the fade say nothing of a built-in material's surface.
std::vector<std::string> surface_layers() { return {"albedo", "normal", "roughness", "lit", "weight"}; }

PixelMask pixels_of(const Image& reference, const std::function<bool(int object)>& is_wanted) {
    const Plane& objects = reference.find("object")->values;
    PixelMask pixels(objects.size());
    std::ranges::transform(objects, pixels.begin(),
                           [&](float object) { return is_wanted(static_cast<int>(object)); });
    return pixels;
}

Subject pass_subject(const std::string& pass, const Image& reference) {
    const bool on_terrain = pass.starts_with("terrain");
    PixelMask pixels = pixels_of(reference, [&](int object) {
        return on_terrain ? object == terrain_object : object >= first_mesh_object;
    });
    if (pass == "page_writer") {
        // Pages show only where a mesh fades into them.
        std::ranges::transform(pixels, reference.find("fade")->values, pixels.begin(),
                               [](std::uint8_t on_mesh, float fade) { return on_mesh != 0 && fade > 0; });
    }
    return {pass, std::move(pixels), surface_layers()};
}

bool holds_a_layer_of(const Subject& subject, const CaptureVerdict& verdict) {
    return std::ranges::any_of(verdict.layers, [&](const LayerVerdict& layer) {
        return std::ranges::count(subject.layers, layer.name()) > 0;
    });
}

double share_of(const PixelMask& marked, const PixelMask& among) {
    std::int64_t count = 0;
    std::int64_t total = 0;
    for (std::size_t i = 0; i < among.size(); ++i) {
        total += among[i];
        count += among[i] & marked[i];
    }
    return total == 0 ? 0 : static_cast<double>(count) / static_cast<double>(total);
}

}  // namespace

bool Subject::is_drawn() const { return std::ranges::find(pixels, 1) != pixels.end(); }

std::vector<Subject> shader_subjects(const Scene& scene, const Image& reference) {
    std::vector<Subject> subjects;
    std::vector<std::size_t> subject_of(scene.meshes.size() + first_mesh_object, SIZE_MAX);
    const auto add = [&](const ShaderPasses& passes, std::size_t object) {
        if (passes.empty()) return;
        const ShaderPass& last = passes.back();
        const std::string name =
            last.pixel->sources.empty() ? "the shader" : last.pixel->sources.front().name;
        auto subject = std::ranges::find(subjects, name, &Subject::name);
        if (subject == subjects.end()) subject = subjects.insert(subject, {.name = name});
        subject_of[object] = static_cast<std::size_t>(subject - subjects.begin());
        for (const auto& [location, layer] : last.outputs) {
            if (std::ranges::count(subject->layers, layer) == 0) subject->layers.push_back(layer);
        }
    };
    add(scene.terrain.shader, terrain_object);
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) add(scene.meshes[i].shader, first_mesh_object + i);
    for (std::size_t s = 0; s < subjects.size(); ++s)
        subjects[s].pixels = pixels_of(
            reference, [&](int object) { return subject_of.at(static_cast<std::size_t>(object)) == s; });
    return subjects;
}

std::vector<Subject> subjects_of(const Scene& scene, const Image& reference,
                                 const std::vector<std::string>& user_passes) {
    std::vector<Subject> subjects = shader_subjects(scene, reference);
    for (const std::string& pass : user_passes) subjects.push_back(pass_subject(pass, reference));
    if (!subjects.empty()) return subjects;

    subjects.push_back({"the scene", pixels_of(reference, [](int object) { return object != sky_object; }),
                        surface_layers()});
    // A large terrain must not vouch for a small mesh whose bounds are useless. But the cap itself would
    // refuse every mesh with unknown noise or compressed pages, which leave about half of it undecided.
    Subject meshes{"the meshes", pixels_of(reference, [](int object) { return object >= first_mesh_object; }),
                   surface_layers(), 0.75};
    if (meshes.is_drawn()) subjects.push_back(std::move(meshes));
    return subjects;
}

std::string undrawn_subject(const std::vector<Subject>& subjects, const Image& reference) {
    const auto undrawn = std::ranges::find_if_not(subjects, &Subject::is_drawn);
    if (undrawn == subjects.end()) return {};
    const bool only_sky = std::ranges::all_of(reference.find("object")->values,
                                              [](float object) { return object == sky_object; });
    return fmt::format("{} drew nothing, so it was not judged: {}", undrawn->name,
                       only_sky ? "the camera sees only sky, and may face away or be inside the ground"
                                : "no pixel in view shows it");
}

void weigh_subjects(const std::vector<Subject>& subjects, const Image& reference,
                    const std::vector<PixelMask>& undecided, double max_undecided, CaptureVerdict& verdict) {
    verdict.doubt = undrawn_subject(subjects, reference);
    PixelMask any(reference.pixels());
    std::string widest;
    for (const Subject& subject : subjects) {
        std::ranges::transform(any, subject.pixels, any.begin(), std::bit_or<std::uint8_t>());
        if (verdict.doubt.empty() && !holds_a_layer_of(subject, verdict)) {
            verdict.doubt = fmt::format(
                "the capture does not show the shading of {}, since none of these layers was found: {}",
                subject.name, fmt::join(subject.layers, ", "));
        }
        for (std::size_t k = 0; k < verdict.layers.size(); ++k) {
            LayerVerdict& layer = verdict.layers[k];
            const double share = share_of(undecided[k], subject.pixels);
            if (share <= subject.counts_above) continue;
            layer.undecided_under_test = std::max(layer.undecided_under_test, share);
            if (share <= verdict.undecided_under_test) continue;
            verdict.undecided_under_test = share;
            widest = fmt::format("the bounds of {} leave {:.1f}% of the pixels of {} undecided", layer.name(),
                                 100 * share, subject.name);
        }
    }
    verdict.pixels_under_test = std::ranges::count(any, 1);
    if (verdict.doubt.empty() && verdict.undecided_under_test > max_undecided)
        verdict.doubt = fmt::format("{}, over the cap of {:g}%", widest, 100 * max_undecided);
}

}  // namespace gt
