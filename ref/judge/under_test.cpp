#include "judge/under_test.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/lists.hpp"
#include "image/frame.hpp"
#include "scene/draw.hpp"

namespace gt {
namespace {

/// Geometry and the fade say nothing of a built-in material's surface.
std::vector<std::string> surface_layers() { return {"albedo", "normal", "roughness", "lit", "weight"}; }

std::vector<std::size_t> objects_from(const Scene& scene, std::size_t first) {
    std::vector<std::size_t> objects(first_mesh_object + scene.meshes.size() + scene.recorded.size() - first);
    std::iota(objects.begin(), objects.end(), first);
    return objects;
}

Subject pass_subject(const Scene& scene, const std::string& pass) {
    if (pass.starts_with("terrain")) return {pass, {terrain_object}, surface_layers()};
    return {pass, objects_from(scene, first_mesh_object), surface_layers(), pass == "page_writer"};
}

bool holds_a_layer_of(const Subject& subject, const CaptureVerdict& verdict) {
    return std::ranges::any_of(verdict.layers, [&](const LayerVerdict& layer) {
        return std::ranges::count(subject.layers, layer.name()) > 0;
    });
}

}  // namespace

std::vector<Subject> shader_subjects(const Scene& scene) {
    std::vector<Subject> subjects;
    for (const Draw& draw : draws_of(scene)) {
        for (const ShaderPass& last : draw.last_pass) {
            const std::string name =
                last.pixel->sources.empty() ? "the shader" : last.pixel->sources.front().name;
            auto subject = std::ranges::find(subjects, name, &Subject::name);
            if (subject == subjects.end())
                subject = subjects.insert(subject, {.name = name, .if_nothing_shows = draw.if_nothing_shows});
            add_once(subject->objects, static_cast<std::size_t>(draw.object));
            if (scene.target->shows_depth && last.outputs.empty())
                subject->layers.emplace_back("window_depth");
            if (scene.target->shows_stencil && last.outputs.empty()) subject->layers.emplace_back("stencil");
            for (const auto& [location, layer] : last.outputs) add_once(subject->layers, layer);
        }
    }
    return subjects;
}

std::vector<Subject> subjects_of(const Scene& scene, const std::vector<std::string>& user_passes) {
    std::vector<Subject> subjects = shader_subjects(scene);
    for (const std::string& pass : user_passes) subjects.push_back(pass_subject(scene, pass));
    if (!subjects.empty()) return subjects;

    // A large terrain must not vouch for a small mesh whose bounds are useless. But the cap itself would
    // refuse every mesh with unknown noise or compressed pages, which leave about half of it undecided.
    return {{"the scene", objects_from(scene, terrain_object), surface_layers()},
            {"the meshes", objects_from(scene, first_mesh_object), surface_layers(), false, 0.75}};
}

std::string why_undrawn(const Scene& scene, const Image& frame) {
    SubjectTally tally(subjects_of(scene));
    tally.add(frame);
    return tally.undrawn();
}

std::string why_not_finite(const Scene& scene, const Image& frame) {
    PixelMask lost(frame.pixels());
    for (const Channel& channel : frame.channels) {
        for (std::size_t i = 0; i < lost.size(); ++i) lost[i] |= std::isfinite(channel.values[i]) ? 0 : 1;
    }
    SubjectTally tally(subjects_of(scene), 1);
    tally.add(frame, {&lost, 1});
    const auto [subject, share] = tally.most_undecided(0);
    if (share <= usual_max_undecided) return {};
    return fmt::format("{} gives NaN or infinity on {:.0f}% of its pixels; lint names the line", subject,
                       100 * share);
}

SubjectTally::SubjectTally(std::vector<Subject> subjects, std::size_t layers)
    : subjects_(std::move(subjects)), counts_(subjects_.size(), {0, 0, std::vector<std::int64_t>(layers)}) {
    for (std::size_t s = 0; s < subjects_.size(); ++s) {
        for (const std::size_t object : subjects_[s].objects) {
            subjects_of_object_.resize(std::max(subjects_of_object_.size(), object + 1));
            subjects_of_object_[object].push_back(s);
        }
    }
}

void SubjectTally::add(const Image& reference, std::span<const PixelMask> undecided,
                       const PixelMask* sample) {
    const Plane& objects = reference.find("object")->values;
    const Channel* fade = reference.find("fade");
    for (std::size_t i = 0; i < objects.size(); ++i) {
        const auto object = static_cast<std::size_t>(objects[i]);
        only_sky_ = only_sky_ && object == sky_object;
        if (object >= subjects_of_object_.size()) continue;
        bool counted = false;
        for (const std::size_t s : subjects_of_object_[object]) {
            if (subjects_[s].in_fade_only && !(fade->values[i] > 0)) continue;
            counted = true;
            ++counts_[s].pixels;
            if (sample != nullptr && (*sample)[i] == 0) continue;
            ++counts_[s].sampled;
            for (std::size_t k = 0; k < undecided.size(); ++k) counts_[s].undecided[k] += undecided[k][i];
        }
        under_test_ += counted ? 1 : 0;
    }
}

void SubjectTally::merge(const SubjectTally& other) {
    for (std::size_t s = 0; s < counts_.size(); ++s) {
        counts_[s].pixels += other.counts_[s].pixels;
        counts_[s].sampled += other.counts_[s].sampled;
        std::ranges::transform(counts_[s].undecided, other.counts_[s].undecided, counts_[s].undecided.begin(),
                               std::plus());
    }
    under_test_ += other.under_test_;
    only_sky_ = only_sky_ && other.only_sky_;
}

std::string SubjectTally::undrawn() const {
    for (std::size_t s = 0; s < subjects_.size(); ++s) {
        if (counts_[s].pixels > 0 || subjects_[s].counts_above > 0) continue;
        return fmt::format("{} drew nothing, so it was not judged: {}", subjects_[s].name,
                           only_sky_ ? subjects_[s].if_nothing_shows : not_in_view);
    }
    return {};
}

std::pair<std::string, double> SubjectTally::most_undecided(std::size_t layer) const {
    std::pair<std::string, double> worst;
    for (std::size_t s = 0; s < subjects_.size(); ++s) {
        if (counts_[s].sampled == 0) continue;
        const double share = counts_[s].share(layer);
        if (share > std::max(subjects_[s].counts_above, worst.second)) worst = {subjects_[s].name, share};
    }
    return worst;
}

/// The sample is of whole quads. By Bernstein's inequality, the mean of n of them strays further than this
/// from a share that lies at the cap less than once in a million times.
bool SubjectTally::sample_suffices(double max_undecided) const {
    constexpr double log_odds = 14;
    for (std::size_t s = 0; s < subjects_.size(); ++s) {
        if (counts_[s].sampled == counts_[s].pixels) continue;
        if (counts_[s].sampled == 0) return false;
        const double cap = std::min(std::max(max_undecided, subjects_[s].counts_above), 1.0);
        const double quads = static_cast<double>(counts_[s].sampled) / 4;
        const double doubt = std::sqrt(2 * log_odds * cap * (1 - cap) / quads) + log_odds / quads;
        for (std::size_t k = 0; k < counts_[s].undecided.size(); ++k) {
            if (std::abs(counts_[s].share(k) - cap) < doubt) return false;
        }
    }
    return true;
}

void SubjectTally::weigh(double max_undecided, CaptureVerdict& verdict) const {
    verdict.doubt = undrawn();
    verdict.pixels_under_test = under_test_;
    for (std::size_t s = 0; s < subjects_.size() && verdict.doubt.empty(); ++s) {
        if (counts_[s].pixels == 0 || holds_a_layer_of(subjects_[s], verdict)) continue;
        verdict.doubt = fmt::format(
            "the capture does not show the shading of {}, since none of these layers was found: {}",
            subjects_[s].name, fmt::join(subjects_[s].layers, ", "));
    }
    std::string widest;
    for (std::size_t k = 0; k < verdict.layers.size(); ++k) {
        const auto [subject, share] = most_undecided(k);
        verdict.layers[k].undecided_under_test = share;
        if (share <= verdict.undecided_under_test) continue;
        verdict.undecided_under_test = share;
        widest = fmt::format("the bounds of {} leave {:.1f}% of the pixels of {} undecided",
                             verdict.layers[k].name(), 100 * share, subject);
    }
    if (verdict.doubt.empty() && verdict.undecided_under_test > max_undecided)
        verdict.doubt = fmt::format("{}, over the cap of {:g}%", widest, 100 * max_undecided);
}

}  // namespace gt
