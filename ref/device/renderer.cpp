#include "device/renderer.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "device/user/fixed_stages.hpp"
#include "scene/api_rules.hpp"
#include "scene/scene_values.hpp"
#include "witness/passes.hpp"

namespace gt::gl {
namespace {

bool is_upright(const ShaderPass& pass) { return rules_of(pass.pixel->api).rows_run_up; }

/// One past the last location that it writes.
int locations_of(const ShaderPass& pass) {
    int count = 1;
    for (const VaryingDeclaration& output : pass.pixel->outputs)
        count = std::max(count, output.location + static_cast<int>(output.span.count + 3) / 4);
    return count;
}

}  // namespace

Renderer::Renderer(std::shared_ptr<Context> context, const Scene& scene)
    : context_(std::move(context)),
      scene_(witness::as_passes(scene)),
      frame_(scene_),
      depth_range_(scene.camera.orthographic ? orthographic_depth_range(scene) : 1),
      view_({}, {}) {
    Box everything;
    for (const Draw& draw : draws_of(scene_)) {
        draw.passes.back().ours ? upload(draw, Turn::our_readers, true) : upload_users(draw);
        const Box& box = draws_.back().triangles.box();
        if (box.low.x > box.high.x) continue;
        everything.add(box.low);
        everything.add(box.high);
    }
    view_ = View::of_camera(scene_.camera, everything, context_->depth_from_zero());
    if (!reversed_depth_) view_ = view_.with_rising_depth(scene_.camera, depth_range_);
    if (pages_are_read(scene_))
        note(pages_.emplace(PassSite{*context_, scene_, draws_[0].draw, draws_[0].triangles, textures_})
                 .writer());
    check_errors("preparing the scene");
}

/// Ours ask no more than OpenGL 3.3 has, and none looks at the depth of its window position.
void Renderer::upload_users(const Draw& draw) {
    if (epoxy_gl_version() < 43 || !context_->depth_from_zero())
        throw DeviceError("a scene's own shader needs OpenGL 4.3 with clip control, and the device is " +
                          context_->name());
    upload(draw, Turn::other_readers, false);
    for (const auto& [pass, linked] : draws_.back().passes) {
        if (!linked.follows_view() || linked.reads_window_position() || !pass->state.is_opaque())
            reversed_depth_ = false;
    }
}

void Renderer::upload(const Draw& draw, Turn if_it_reads, bool may_add_to_text) {
    const ShaderPass& last = draw.passes.back();
    if (frame_.places() == nullptr && !frame_.unwritten_by(last).empty() && !needs_order(scene_))
        throw InputError("the device needs all the draws of a scene to have the same outputs");

    Uploaded& drawn = draws_.emplace_back(scene_, draw);
    drawn.turn = draw.in_order ? Turn::in_order : draw.reads_pages ? if_it_reads : Turn::before_pages;
    drawn.writes_places = frame_.places() != nullptr &&
                          (!last.state.is_opaque() || (may_add_to_text && frame_.unwritten_by(last).empty()));
    drawn.passes.reserve(draw.passes.size());
    for (const ShaderPass& pass : draw.passes) {
        if (pass.name == pages_pass && &pass != &last) continue;
        PassSite site{*context_, scene_, drawn.draw, drawn.triangles, textures_};
        if (&pass == &last && drawn.writes_places) {
            if (pass.state.uses_second_source())
                throw InputError("the device blends with a second source only in a scene of draws");
            site.place_location = locations_of(pass);
        }
        note(drawn.passes.emplace_back(&pass, LinkedPass(pass, site)).second);
    }
}

void Renderer::note(const LinkedPass& linked) {
    const std::string& text = linked.translation_note();
    if (!text.empty() && std::ranges::count(notes_, text) == 0) notes_.push_back(text);
}

Uniforms Renderer::placing_of(const Draw& draw, bool upright) const {
    Uniforms uniforms = (upright ? view_.turned_over() : view_).uniforms();
    uniforms.insert({{"clip_to_offset", View::clip_to_offset(scene_.camera, depth_range_, upright)},
                     {"orthographic", scene_.camera.orthographic},
                     {"object", draw.object}});
    return uniforms;
}

Target& Renderer::target_named(const std::string& name, TargetStorage storage) {
    return named_.try_emplace({name, storage}, scene_.camera.width, scene_.camera.height, format_of(storage))
        .first->second;
}

std::vector<Target*> Renderer::ground() {
    while (ground_.size() < 3)
        ground_.emplace_back(scene_.camera.width, scene_.camera.height, GL_RGBA32F).clear();
    return {ground_.data(), &ground_[1], &ground_[2]};
}

double Renderer::draw(Stopwatch watch) {
    context_->make_current();
    frame_.reset(is_upright(draws_[0].draw.passes.back()), reversed_depth_);
    std::map<Turn, std::vector<Uploaded*>> turns;
    std::vector<Uploaded*> readers;
    for (Uploaded& drawn : draws_) {
        // Of two opaque draws at one depth the later drawn shows, and that should be the earlier listed.
        std::vector<Uploaded*>& list = turns[drawn.turn];
        list.insert(drawn.turn == Turn::in_order ? list.end() : list.begin(), &drawn);
        if (drawn.draw.reads_pages) readers.insert(readers.begin(), &drawn);
    }
    for (Target* buffer : pages_ ? ground() : std::vector<Target*>()) buffer->clear();
    draw_all(turns[Turn::before_pages], watch);
    if (pages_) pages_drawn_ = pages_->fill(readers, view_, frame_.depth(), reversed_depth_);
    for (const Turn turn : {Turn::our_readers, Turn::other_readers}) {
        std::vector<Uploaded*> some = readers;
        std::erase_if(some, [&](const Uploaded* reader) {
            return (reader->turn == Turn::our_readers) != (turn == Turn::our_readers);
        });
        if (pages_ && !some.empty())
            watch.time([&] { pages_->sample(some, view_, frame_.depth(), reversed_depth_, ground()); });
        draw_all(turns[turn], watch);
    }
    draw_all(turns[Turn::in_order], watch);
    glFinish();
    check_errors("drawing");
    return watch.milliseconds();
}

void Renderer::draw_all(std::span<Uploaded* const> draws, Stopwatch& watch) {
    for (Uploaded* drawn : draws) {
        std::vector<std::vector<Target*>> outputs(drawn->passes.size() - 1);
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            const ShaderPass& pass = *drawn->passes[i].first;
            for (const std::string& name : targets_of(drawn->draw.passes, pass))
                outputs[i].emplace_back(&target_named(name, pass.storage))->clear_as(is_upright(pass));
        }
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            const ShaderPass& pass = *drawn->passes[i].first;
            if (!earlier_depth_)
                earlier_depth_.emplace(scene_.camera.width, scene_.camera.height, GL_DEPTH32F_STENCIL8);
            earlier_depth_->clear_as(is_upright(pass), {reversed_depth_ ? 0.0F : 1.0F});
            draw_pass(*drawn, i, outputs[i], *earlier_depth_, pass.state, watch);
        }
        draw_last_pass(*drawn, watch);
    }
}

void Renderer::draw_pass(Uploaded& drawn, std::size_t index, const std::vector<Target*>& outputs,
                         Target& depth, const RenderState& state, Stopwatch& watch) {
    const ShaderPass& pass = *drawn.passes[index].first;
    LinkedPass& linked = drawn.passes[index].second;
    const bool upright = is_upright(pass);
    std::map<GLuint, GLuint> inputs;
    std::deque<Target> swizzled;  // A swizzle is the texture's own, and not its unit's.
    for (GLuint unit = 0; unit < linked.units().size(); ++unit) {
        const auto& [bound, binding] = linked.units()[unit];
        if (bound.texture != 0) continue;
        Target* from = binding.ground ? ground().at(static_cast<std::size_t>(*binding.ground)) : nullptr;
        for (const ShaderPass& writer : drawn.draw.passes) {
            if (from == nullptr &&
                std::ranges::count(targets_of(drawn.draw.passes, writer), binding.pass) > 0)
                from = &target_named(binding.pass, writer.storage);
        }
        if (from == nullptr) throw InputError("a shader reads a pass that nothing draws");
        const bool plain = binding.swizzle == TextureBinding{}.swizzle;
        inputs[unit] = (plain ? from->turned(upright) : swizzled.emplace_back(from->copy(upright))).texture();
        if (!plain) set_swizzle(GL_TEXTURE_2D, binding.swizzle);
    }
    context_->draw_into(outputs, depth, upright);
    linked.use(placing_of(drawn.draw, upright));
    for (const auto& [unit, texture] : inputs) bind_unit(unit, {texture, linked.units()[unit].bound.sampler});
    const FixedStages stages(scene_, drawn.draw, pass, state, reversed_depth_);
    watch.time([&] { drawn.triangles.draw(linked.attributes(), linked.follows_view() ? &view_ : nullptr); });
}

void Renderer::draw_last_pass(Uploaded& drawn, Stopwatch& watch) {
    const ShaderPass& pass = drawn.draw.passes.back();
    std::vector<Target*> outputs = frame_.outputs_of(pass);
    RenderState state = with_unwritten_masked(pass, frame_.layout());
    if (state.uses_second_source()) outputs.resize(1);
    if (drawn.writes_places) {
        outputs.resize(static_cast<std::size_t>(locations_of(pass)));
        state.outputs.at(outputs.size()) = {};
        outputs.push_back(frame_.places());
    }
    draw_pass(drawn, drawn.passes.size() - 1, outputs, frame_.depth(), state, watch);
    if (frame_.places() != nullptr && !drawn.writes_places) find_places(drawn);
}

/// A user's text is left alone, so it cannot write the frame's position, or 0 to the layers that it lacks.
/// We do, wherever its depth stands. The pass must still be current: its own program gives the clip
/// positions.
void Renderer::find_places(Uploaded& drawn) {
    const ShaderPass& pass = drawn.draw.passes.back();
    std::optional<Object> placed;
    if (pass.vertex) placed = drawn.triangles.capture_positions(drawn.passes.back().second.attributes());
    const Uniforms placing = placing_of(drawn.draw, is_upright(pass));
    const Program& program = context_->program(
        embedded_shader("place.vert", {{"FROM_CLIP", placed ? "1" : "0"}}), embedded_shader("place.frag"));
    auto unwritten = frame_.unwritten_by(pass);
    for (bool more = true; more; more = !unwritten.empty()) {
        std::vector<Target*> outputs{frame_.places()};
        RenderState state{.cull = pass.state.cull, .depth_write = false};
        for (; !unwritten.empty() && outputs.size() < most_outputs; unwritten.pop_back()) {
            std::fill_n(state.outputs[outputs.size()].write_mask.begin(), unwritten.back().second, false);
            outputs.push_back(unwritten.back().first);
        }
        context_->draw_into(outputs, frame_.depth(), is_upright(pass));
        program.use({&placing});
        const FixedStages stages(scene_, drawn.draw, pass, state, reversed_depth_);
        glDepthFunc(GL_EQUAL);
        placed ? drawn.triangles.draw({{0, &*placed}}, nullptr) : drawn.triangles.draw_plain(view_);
    }
}

Image Renderer::read() const {
    context_->make_current();
    Image frame = frame_.read(view_.origin());
    frame.attributes[std::string(device_attribute)] = context_->name();
    return frame;
}

}  // namespace gt::gl
