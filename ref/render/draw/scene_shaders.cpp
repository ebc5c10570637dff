#include "render/draw/scene_shaders.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "render/draw/merging.hpp"
#include "render/raster/cover_order.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

using Outputs = std::vector<ShaderDraw::Output>;
using shader::Wanted;

/// Asks for the output at a location, if the pass has one.
void add_output(Outputs& outputs, const ShaderPass& pass, int location, std::vector<std::size_t> rows) {
    const std::vector<VaryingDeclaration>& declared = pass.pixel->outputs;
    const auto found = std::ranges::find_if(declared, [&](const VaryingDeclaration& output) {
        return output.location == location && &output != second_source(pass);
    });
    if (found != declared.end())
        outputs.push_back(
            {{Wanted::Kind::output, static_cast<std::size_t>(found - declared.begin())}, std::move(rows)});
}

/// Row 0 is the height, and surface_channels follow.
Outputs page_outputs(const ShaderPass& pass, Space space) {
    Outputs outputs;
    const std::size_t y = space == Space::faf ? 7 : 5;
    const std::size_t z = space == Space::faf ? 5 : 7;
    for (const auto& [location, layer] : pass.outputs) {
        if (layer == "albedo") add_output(outputs, pass, location, {1, 2, 3});
        if (layer == "normal") add_output(outputs, pass, location, {4, y, z});
        if (layer == "roughness") add_output(outputs, pass, location, {6});
        if (layer == "page_height") add_output(outputs, pass, location, {SceneShaders::page_height_row});
        if (layer == albedo_and_roughness) add_output(outputs, pass, location, {1, 2, 3, 6});
        if (layer == normal_and_height)
            add_output(outputs, pass, location, {4, y, z, SceneShaders::page_height_row});
    }
    return outputs;
}

/// Some come several times.
std::vector<Pixel> around(std::span<const Pixel> pixels, int margin, Pixel size) {
    std::vector<Pixel> near;
    for (const Pixel pixel : pixels) {
        for (int y = std::max(pixel.y - margin, 0); y <= std::min(pixel.y + margin, size.y - 1); ++y) {
            for (int x = std::max(pixel.x - margin, 0); x <= std::min(pixel.x + margin, size.x - 1); ++x)
                near.push_back({x, y});
        }
    }
    return near;
}

}  // namespace

SceneShaders::SceneShaders(DrawContext context, const Geometry& geometry, const Projection& projection,
                           FrameLayout& layout, std::span<const std::string> probes,
                           std::span<const Pixel> pixels, Painter painter)
    : context_(std::move(context)),
      geometry_(geometry),
      projection_(projection),
      pixels_(pixels.begin(), pixels.end()),
      painter_(std::move(painter)),
      pages_{geometry} {
    const Scene& scene = geometry.scene();
    Drawing& frame = drawings_.emplace_back(Drawing{geometry});
    if (needs_order(scene)) frame.mergings.resize(geometry.owners());
    for (const Draw& draw : geometry.draws()) {
        for (const ShaderPass& last : draw.last_pass) add_passes(draw, last, layout, probes);
    }
    add_probes(layout, probes);
    if (!frame.mergings.empty()) add_mergings(layout);
    frame.bins.emplace(frame.geometry, projection, pixels);
}

void SceneShaders::add_passes(const Draw& draw, const ShaderPass& last, const FrameLayout& layout,
                              std::span<const std::string> probes) {
    const int owner = draw.owner;
    const std::span<const ShaderPass> passes = draw.passes;
    const Scene& scene = geometry_.scene();
    Targets targets;
    for (auto pass = passes.begin(); pass + 1 != passes.end(); ++pass) {
        if (pass->name == pages_pass) continue;
        // A filtered read of a pixel's own texel reaches one further, for each target on the way to the
        // frame.
        std::set<std::string_view> later;
        for (const ShaderPass& other : std::span(pass, passes.end() - 1)) later.insert(other.name);
        ScreenBuffer& target = add_earlier_pass(owner, *pass, targets, static_cast<int>(later.size()));
        const std::vector<std::string> names = targets_of(passes, *pass);
        for (std::size_t i = 0; i < names.size(); ++i) targets[names[i]] = {&target, 4 * i};
    }
    Outputs outputs;
    for (const auto& [location, layer] : last.outputs)
        add_output(outputs, last, location, output_channels(layout, last, location));
    const std::size_t first_probe = outputs.size();
    for (const std::string& probe : probes)
        outputs.push_back({{.kind = Wanted::Kind::variable, .name = probe}});
    for (const std::size_t index : merged_declarations(draw)) {
        if (!frame().mergings.empty()) outputs.push_back({{Wanted::Kind::output, index}});
    }
    last_passes_.push_back(
        {owner, &last, &add_draw(owner, last, targets, std::move(outputs), drawings_.front()), first_probe});

    if (!draw.writes_pages) return;
    const ShaderPass& writer = draw.pages_writer();
    gives_page_height_ = std::ranges::any_of(writer.outputs, [](const auto& output) {
        return output.second == "page_height" || output.second == normal_and_height;
    });
    add_draw(owner, writer, {}, page_outputs(writer, scene.space), pages_);
}

ShaderDraw& SceneShaders::add_draw(int owner, const ShaderPass& pass, const Targets& targets, Outputs outputs,
                                   Drawing& drawing) {
    const bool on_pages = &drawing == &pages_;
    DrawContext context = context_;
    if (pass.ours) {
        context.survey = nullptr;
        context.traced = false;
        for (ShaderDraw::Output& output : outputs) output.wanted.name = {};
    }
    context.inner = context.inner && &drawing == &frame();
    context.source = [this, targets, on_pages](const TextureBinding& binding, bool rows_run_up) {
        if (binding.ground && !on_pages)
            return ground().as_texture(4 * static_cast<std::size_t>(*binding.ground), rows_run_up);
        const auto target = targets.find(binding.pass);
        if (target == targets.end())
            throw InputError("a shader reads the pass '" + binding.pass + "', which is not drawn before it");
        return target->second.first->as_texture(target->second.second, rows_run_up);
    };
    ShaderDraw& draw =
        draws_.emplace_back(std::move(context), geometry_.draw(owner), pass, std::move(outputs), on_pages);
    drawing.draws.resize(geometry_.owners());
    drawing.draws[owner + 1] = &draw;
    if (on_pages) return draw;
    drawing.geometry.place(owner, draw.vertices().place(projection_, lost_));
    if (pass.state.cull) drawing.geometry.set_cull(owner, *pass.state.cull);
    return draw;
}

ScreenBuffer& SceneShaders::add_earlier_pass(int owner, const ShaderPass& pass, const Targets& targets,
                                             int margin) {
    Drawing& drawing = drawings_.emplace_back(Drawing{geometry_});
    drawing.geometry.draw_only(owner);
    const std::array<bool, 4>& mask = pass.state.outputs[0].write_mask;
    const std::size_t channels = 4 * targets_of(geometry_.draw(owner).passes, pass).size();
    std::vector<std::size_t> rows(4);
    std::iota(rows.begin(), rows.end(), geometry_channels);
    Outputs outputs;
    if (pass.state.is_opaque_but_for_its_mask()) {
        for (std::size_t c = 0; c < 4; ++c) rows[c] = mask[c] ? rows[c] : ShaderDraw::no_row;
        add_output(outputs, pass, 0, rows);
        for (std::size_t c = 4; c < channels; c += 4) {
            std::iota(rows.begin(), rows.end(), geometry_channels + c);
            add_output(outputs, pass, static_cast<int>(c / 4), rows);
        }
    } else {
        const Scene& scene = geometry_.scene();
        drawing.mergings.resize(geometry_.owners());
        Merging& merging = drawing.mergings[owner + 1] =
            merging_for(usual_merging(scene), geometry_.draw(owner));
        take_state(pass, merging);
        for (const VaryingDeclaration& declared : pass.pixel->outputs) {
            if (declared.location != 0 && &declared != second_source(pass)) continue;
            std::vector<std::size_t> sources(std::min<std::size_t>(declared.span.count, 4));
            std::iota(sources.begin(), sources.end(), geometry_channels + 4 * (1 + outputs.size()));
            add_merged_output(scene, pass, declared, sources, rows, merging);
            outputs.push_back(
                {{Wanted::Kind::output, static_cast<std::size_t>(&declared - pass.pixel->outputs.data())},
                 sources});
        }
        for (MergedOutput& output : merging.outputs) output.storage = pass.storage;
    }
    add_draw(owner, pass, targets, std::move(outputs), drawing);

    const ScreenBuffer* before = targets.contains(pass.name) ? targets.at(pass.name).first : nullptr;
    const auto paint = [this, &pass, &mask, before, channels](const Drawing& drawn, std::size_t index,
                                                              std::span<ScreenBuffer::Range> values) {
        const Tile& tile = drawn.bins->tile(index);
        const auto behind = [&](Pixel pixel, std::size_t c) {
            return before == nullptr ? 0.0 : before->value(pixel, c);
        };
        for_each_wanted(tile, [&](int x, int y, std::size_t at) {
            for (std::size_t c = 0; c < 4; ++c) values[channels * at + c] = behind({x, y}, c);
        });
        painter_(drawn, index, geometry_channels, values);
        if (!drawn.mergings.empty()) return;
        for_each_wanted(tile, [&](int x, int y, std::size_t at) {
            for (std::size_t c = 0; c < 4; ++c) {
                ScreenBuffer::Range& value = values[channels * at + c];
                value = mask[c] ? as_written(value, encoding_of(pass.storage, c),
                                             context_.bounds ? &context_.device : nullptr)
                                : behind({x, y}, c);
            }
        });
    };
    return add_buffer(drawing, margin, channels, pass.storage != TargetStorage::unorm8, paint);
}

/// Its readers are expected to stay within `margin` of the frame's wanted pixels.
ScreenBuffer& SceneShaders::add_buffer(Drawing& drawing, int margin, std::size_t channels, bool wide,
                                       TilePainter paint) {
    const Pixel size{projection_.camera().width, projection_.camera().height};
    const Bins& bins = drawing.bins.emplace(drawing.geometry, projection_, around(pixels_, margin, size));
    const auto bin_all = [this, &drawing] {
        auto all = std::make_shared<Drawing>(drawing);
        all->bins.emplace(all->geometry, projection_, std::span<const Pixel>{});
        return all;
    };
    return buffers_.emplace_back(
        bins, size, channels, wide,
        [&drawing, bin_all, paint = std::move(paint), cache = std::make_shared<OnceCache<Drawing>>()](
            std::size_t tile, bool whole, std::span<ScreenBuffer::Range> values) {
            paint(whole ? *cache->get("", bin_all) : drawing, tile, values);
        });
}

ScreenBuffer& SceneShaders::ground() {
    if (ground_ != nullptr) return *ground_;
    Drawing& drawing = drawings_.emplace_back(Drawing{.geometry = geometry_, .pass = Pass::ground});
    ground_ =
        &add_buffer(drawing, 1, ground_channels, true,
                    [this](const Drawing& drawn, std::size_t tile, std::span<ScreenBuffer::Range> values) {
                        painter_(drawn, tile, 0, values);
                    });
    return *ground_;
}

void SceneShaders::add_probes(FrameLayout& layout, std::span<const std::string> probes) {
    for (std::size_t p = 0; p < probes.size(); ++p) {
        std::size_t size = 0;
        for (const LastPass& last : last_passes_)
            size = std::max(size, last.draw->size_of(last.first_probe + p));
        if (size == 0) continue;
        std::vector<std::size_t> rows(size);
        std::iota(rows.begin(), rows.end(), layout.channels().size());
        for (const LastPass& last : last_passes_) last.draw->set_rows(last.first_probe + p, rows);
        std::vector<std::string> channels;
        for (std::size_t i = 0; i < size; ++i) channels.push_back(probes[p] + '.' + std::to_string(i));
        layout.add("probe " + probes[p], std::move(channels));
    }
}

/// An output reaches a Shaded whole, in rows after the frame's, since its layer may have no place for its
/// alpha.
void SceneShaders::add_mergings(const FrameLayout& layout) {
    const Scene& scene = geometry_.scene();
    std::vector<Merging>& mergings = drawings_.front().mergings;
    const Merging usual = usual_merging(scene);
    for (const Draw& draw : geometry_.draws()) mergings[draw.owner + 1] = merging_for(usual, draw);
    for (const auto& [owner, pass, draw, first_probe] : last_passes_) {
        Merging& merging = mergings[owner + 1];
        take_state(*pass, merging);
        const std::vector<std::size_t> declarations = merged_declarations(geometry_.draw(owner));
        std::size_t output = draw->outputs() - declarations.size();
        std::size_t next_row = layout.channels().size();
        for (const std::size_t index : declarations) {
            std::vector<std::size_t> rows(draw->size_of(output));
            std::iota(rows.begin(), rows.end(), next_row);
            next_row += rows.size();
            const VaryingDeclaration& declared = pass->pixel->outputs[index];
            add_merged_output(scene, *pass, declared, rows, output_channels(layout, *pass, declared.location),
                              merging);
            draw->set_rows(output++, std::move(rows));
        }
        const std::size_t own = frame_layout(scene).channels().size();
        for (std::size_t row = own; row < layout.channels().size(); ++row) merging.copied.push_back(row);
    }
}

std::vector<const Drawing*> SceneShaders::earlier_passes(int owner) const {
    std::vector<const Drawing*> passes;
    for (const Drawing& drawing : drawings_) {
        if (&drawing != &frame() && drawing.draw_of(owner) != nullptr) passes.push_back(&drawing);
    }
    return passes;
}

}  // namespace gt
