#include "core/error.hpp"
#include "device/gpu.hpp"

// Stands for the whole folder in a build without OpenGL. No Gpu can be made, so the rest is never reached.
namespace gt {
namespace {

[[noreturn]] void refuse() {
    throw DeviceError("this build has no OpenGL capture; configure it with -DGROUNDTRUTH_GPU=ON");
}

}  // namespace

// NOLINTBEGIN(readability-convert-member-functions-to-static)
Gpu::Gpu(Llvmpipe /*llvmpipe*/) { refuse(); }
PreparedScene Gpu::prepare(const Scene& /*scene*/) { refuse(); }
Calibration Gpu::calibrate(unsigned /*seed*/) { refuse(); }
void PreparedScene::draw() { refuse(); }
double PreparedScene::time() { refuse(); }
std::vector<std::string> PreparedScene::notes() const { refuse(); }
Image PreparedScene::read() const { refuse(); }
int PreparedScene::pages_drawn() const { refuse(); }

// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace gt
