#include "device/pages.hpp"

#include <algorithm>

#include "device/user/fixed_stages.hpp"
#include "scene/api_rules.hpp"

namespace gt::gl {
namespace {

ShaderPass without_state(ShaderPass pass) {
    pass.state = {};
    return pass;
}

}  // namespace

Pages::Pages(const PassSite& site)
    : site_(site),
      pass_(without_state(site.draw.pages_writer())),
      writer_(pass_, site),
      defines_(witness::scene_defines(site.scene)) {
    int side = 0;
    for (const Volume& volume : placed_volumes(site.scene))
        side = std::max(
            side,
            volumes_.emplace_back(volume, site.scene.space, static_cast<int>(volumes_.size())).page_side());

    const BoundTexture zero = site.textures.bind({});
    uniforms_ = {
        {"y_up", site.scene.space == Space::faf},
        {"drawn_albedo", zero},
        {"drawn_normal", zero},
        {"drawn_roughness", zero},
        {"roughness_channel", 0},
        {"drawn_page_height", zero},
        {"page_height_channel", 0},
        {"drawn_depth", BoundTexture{drawn_.emplace_back(side, side, GL_DEPTH32F_STENCIL8).texture()}}};
    bool writes_height = false;
    for (const auto& [location, layer] : pass_.outputs) {
        outputs_.resize(static_cast<std::size_t>(location));
        outputs_.push_back(&drawn_.emplace_back(side, side, GL_RGBA32F));
        const BoundTexture texture{drawn_.back().texture()};
        uniforms_["drawn_" + layer.substr(0, layer.find(','))] = texture;
        writes_height = writes_height || layer == normal_and_height || layer == "page_height";
        if (layer != albedo_and_roughness && layer != normal_and_height) continue;
        const std::string fourth = layer == normal_and_height ? "page_height" : "roughness";
        uniforms_["drawn_" + fourth] = texture;
        uniforms_[fourth + "_channel"] = 3;
    }
    defines_.push_back({"WRITES_HEIGHT", writes_height ? "1" : "0"});
    encoder_ = &site.context.program(embedded_shader("place.vert", {{"FROM_CLIP", "0"}}),
                                     embedded_shader("page.frag", defines_));
}

void Pages::draw_readers(std::string_view file, std::span<Uploaded* const> readers, const View& view,
                         bool reversed_depth) {
    const Program& program = site_.context.program(embedded_shader("place.vert", {{"FROM_CLIP", "0"}}),
                                                   embedded_shader(file, defines_));
    Uniforms uniforms = view.uniforms();
    for (const VirtualTexture& volume : volumes_) {
        for (std::size_t axis = 0; axis < 2; ++axis) {
            std::ranges::copy(view.relative(volume.coordinates()[axis]).numbers,
                              std::back_inserter(uniforms[axis == 0 ? "volume_u" : "volume_v"].numbers));
        }
    }
    const ShaderPass from_the_top{.pixel = std::make_shared<ShaderModule>(ShaderModule{.api = Api::vulkan})};
    for (Uploaded* reader : readers) {
        const FixedStages stages(site_.scene, reader->draw, from_the_top, {}, reversed_depth);
        uniforms["noise_tile"] = site_.scene.meshes[reader->draw.owner].blend.noise_tile;
        for (const VirtualTexture& volume : volumes_) {
            program.use({&uniforms, &volume.uniforms(), &uniforms_});
            reader->triangles.draw_plain(view);
        }
    }
}

int Pages::fill(std::span<Uploaded* const> readers, const View& view, const Target& depth,
                bool reversed_depth) {
    Target feedback(site_.scene.camera.width, site_.scene.camera.height, GL_R32UI);
    constexpr std::array<GLuint, 4> no_request{~0U};
    glClearBufferuiv(GL_COLOR, 0, no_request.data());
    Target own_depth = depth.copy(false);
    site_.context.draw_into({&feedback}, own_depth, false);
    draw_readers("feedback.frag", readers, view, reversed_depth);
    const std::vector<std::uint32_t> requests = feedback.read_integers();

    int drawn = 0;
    for (VirtualTexture& volume : volumes_) {
        int slot = 0;
        for (const Page& page : volume.admit(requests)) draw_page(volume, page, slot++);
        volume.pool().finish();
        drawn += slot;
    }
    return drawn;
}

void Pages::draw_page(const VirtualTexture& volume, const Page& page, int slot) {
    const View view = volume.view_of(page);
    const Uniforms placing = view.uniforms();
    drawn_.front().clear();
    site_.context.draw_into(outputs_, drawn_.front(), false);
    glViewport(0, 0, volume.page_side(), volume.page_side());
    glProvokingVertex(rules_of(pass_.pixel->api).last_vertex_provokes ? GL_LAST_VERTEX_CONVENTION
                                                                      : GL_FIRST_VERTEX_CONVENTION);
    glFrontFace(GL_CCW);
    writer_.use(placing);
    site_.triangles.draw(writer_.attributes(), &view);

    volume.pool().begin_page(slot, site_.scene.faults.has(Fault::page_border_missing) ? volume.border() : 0);
    encoder_->use({&placing, &volume.uniforms(), &uniforms_});
    site_.triangles.draw_plain(view);
    glDisable(GL_SCISSOR_TEST);
}

void Pages::sample(std::span<Uploaded* const> readers, const View& view, const Target& depth,
                   bool reversed_depth, const std::vector<Target*>& ground) {
    Target own_depth = depth.copy(false);
    for (Target* buffer : ground) buffer->clear_as(false);
    site_.context.draw_into(ground, own_depth, false);
    draw_readers("ground.frag", readers, view, reversed_depth);
}

}  // namespace gt::gl
