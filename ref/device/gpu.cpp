#include "device/gpu.hpp"

#include <mutex>

#include "core/llvmpipe.hpp"
#include "device/context.hpp"
#include "device/renderer.hpp"

namespace gt {

void PreparedScene::draw() { renderer_->draw(gl::Stopwatch()); }
double PreparedScene::time() { return renderer_->draw(gl::Stopwatch(true)); }
std::vector<std::string> PreparedScene::notes() const { return renderer_->notes(); }
Image PreparedScene::read() const { return renderer_->read(); }
int PreparedScene::pages_drawn() const { return renderer_->pages_drawn(); }

Gpu::Gpu(Llvmpipe llvmpipe) {
    static std::once_flag first;
    std::call_once(first, [&] {
        if (llvmpipe == Llvmpipe::filtering_in_float) ask_llvmpipe_to_filter_in_float();
    });
    context_ = std::make_shared<gl::Context>();
    name_ = context_->name();
}

PreparedScene Gpu::prepare(const Scene& scene) {
    context_->make_current();
    return PreparedScene(std::make_shared<gl::Renderer>(context_, scene));
}

}  // namespace gt
