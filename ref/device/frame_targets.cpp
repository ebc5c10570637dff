#include "device/frame_targets.hpp"

#include <algorithm>

#include "image/transfer.hpp"
#include "scene/draw.hpp"
#include "scene/frame_layout.hpp"

namespace gt::gl {

FrameTargets::FrameTargets(const Scene& scene)
    : scene_(scene),
      layout_(frame_layout(scene)),
      depth_(
          scene.camera.width, scene.camera.height,
          needs_order(scene) && scene.target->depth_bits < 32 ? GL_DEPTH24_STENCIL8 : GL_DEPTH32F_STENCIL8) {
    const Camera& camera = scene.camera;
    const bool in_order = needs_order(scene);  // Else no rounding is seen until the end.
    for (const Draw& draw : draws_of(scene)) {
        for (const auto& [location, layer] : draw.passes.back().outputs) {
            const std::vector<std::size_t> channels = output_channels(layout_, draw.passes.back(), location);
            const auto known = layers_.find(layer);
            if (channels.size() <= (known == layers_.end() ? 0 : known->second.channels.size())) continue;
            const TargetStorage storage =
                in_order ? scene.target->storage_at(location) : TargetStorage::single;
            const GLenum format =
                channels.size() == 1 && storage == TargetStorage::single ? GL_R32F : format_of(storage);
            layers_.insert_or_assign(layer, Held{channels,
                                                 has_alpha(scene.target->storage_at(location)) ? 4U : 3U,
                                                 storage,
                                                 {camera.width, camera.height, format}});
        }
    }
    if (scene.target->shows_places) places_.emplace(camera.width, camera.height, GL_RGBA32F);
}

std::vector<Target*> FrameTargets::outputs_of(const ShaderPass& last) {
    std::vector<Target*> targets;
    for (const auto& [location, layer] : last.outputs) {
        targets.resize(static_cast<std::size_t>(location) + 1);
        if (!output_channels(layout_, last, location).empty()) targets.back() = &layers_.at(layer).target;
    }
    return targets;
}

std::vector<std::pair<Target*, std::size_t>> FrameTargets::unwritten_by(const ShaderPass& last) {
    std::vector<std::pair<Target*, std::size_t>> unwritten;
    for (auto& [name, held] : layers_) {
        const auto output =
            std::ranges::find(last.outputs, name, [](const auto& entry) { return entry.second; });
        const std::size_t written =
            output == last.outputs.end() ? 0 : output_channels(layout_, last, output->first).size();
        if (written < held.channels.size()) unwritten.emplace_back(&held.target, written);
    }
    return unwritten;
}

void FrameTargets::reset(bool upright, bool reversed_depth) {
    const DrawTarget& first = *scene_.target;
    for (auto& entry : layers_) {
        Held& held = entry.second;
        std::array<float, 4> value{0, 0, 0, held.channels.size() < 4 ? 1.0F : 0.0F};
        for (int c = 0; c < 3 && entry.first == "lit"; ++c)
            value[c] = static_cast<float>(scene_.light.sky[c]);
        held.target.clear_as(upright, value);
        if (first.before.channels.empty()) continue;
        std::vector<const Channel*> before;
        for (const std::size_t channel : held.channels)
            before.push_back(first.before.find(layout_.channels()[channel]));
        held.target.store(upright, [&](std::size_t pixel) {
            for (std::size_t c = 0; c < before.size(); ++c) {
                if (before[c] != nullptr)
                    value[c] = static_cast<float>(
                        encode_value(encoding_of(held.storage, c), before[c]->values[pixel]));
            }
            return value;
        });
    }
    if (places_) places_->clear_as(upright);
    depth_.clear_as(upright, {reversed_depth ? 0 : static_cast<float>(first.depth_at(0))});
    if (first.depth_before.empty() && first.stencil_before.empty()) return;
    depth_.store(upright, [&](std::size_t pixel) {
        return std::array<float, 4>{static_cast<float>(first.depth_at(pixel)),
                                    static_cast<float>(first.stencil_at(pixel))};
    });
}

Image FrameTargets::read(const Vec3d& origin) const {
    Image frame{scene_.camera.width, scene_.camera.height};
    std::vector<Plane> planes(layout_.channels().size());
    // `value_of(texel, i)` gives the i-th of `channels`.
    const auto take = [&](const Target& target, std::span<const std::size_t> channels, const auto& value_of) {
        for (const std::size_t channel : channels) planes[channel].resize(frame.pixels());
        target.read([&](std::size_t first, auto row) {
            for (std::size_t c = 0; c < channels.size(); ++c) {
                for (std::size_t x = 0; x < row.size(); ++x)
                    planes[channels[c]][first + x] = static_cast<float>(value_of(row[x], c));
            }
        });
    };
    for (const auto& entry : layers_) {
        const Held& held = entry.second;

        take(held.target, std::span(held.channels).first(std::min(held.channels.size(), held.stored)),
             [&](const auto& texel, std::size_t c) {
                 if (held.storage == TargetStorage::single) return double{texel[c]};
                 // A driver gives a code over its greatest to within a few units of a float.
                 const Encoding encoding = encoding_of(held.storage, c);
                 return nearest_stored(decode_value(encoding, texel[c]), encoding);
             });
    }
    if (places_) {
        take(*places_, std::array<std::size_t, geometry_channels>{0, 1, 2, 3, 4},
             [&](const auto& place, std::size_t c) -> double {
                 const Vec3d offset{place[0], place[1], place[2]};
                 if (c == 0 || place[3] == sky_object) return place[3];
                 return c == 1 ? dot(offset, scene_.camera.forward)
                               : (origin + offset)[static_cast<int>(c) - 2];
             });
    }
    for (std::size_t c = 0; c < planes.size(); ++c) {
        const std::string& name = layout_.channels()[c];
        if (name == DrawTarget::depth_channel || name == DrawTarget::stencil_channel)
            take(depth_, {&c, 1}, [&](const auto& tests, std::size_t) {
                return tests[name == DrawTarget::depth_channel ? 0 : 1];
            });
        if (!planes[c].empty()) frame.channels.push_back({name, std::move(planes[c])});
    }
    return frame;
}

}  // namespace gt::gl
