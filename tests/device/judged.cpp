#include "judged.hpp"

#include "gpu_fixture.hpp"
#include "judge/judge.hpp"
#include "judge/profile.hpp"
#include "load/load_scene.hpp"
#include "render/render.hpp"
#include "support/folders.hpp"

namespace gt::test {

Scene shipped_scene(const std::string& name) {
    return load_scene(source_folder() / "scenes" / (name + ".toml")).scene;
}

CaptureVerdict capture_and_judge(Gpu& gpu, const Scene& scene, const std::filesystem::path& shader) {
    const Tolerances& tolerances = profile_for_device(gpu.name()).tolerances;
    return judge(scene, render(scene).frame, gpu.capture(shader.empty() ? scene : with_shader(scene, shader)),
                 tolerances)
        .verdict;
}

}  // namespace gt::test
