#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "image/image.hpp"
#include "load/load_scene.hpp"
#include "texture/tolerances.hpp"

namespace gt {

/// A shader's file, as the page shows it.
struct ViewedSource {
    std::string name;
    std::string text;
    bool stale = false;  // The frame was drawn from another text.
};

/// One reading of the viewer's files, and what follows from it alone. Any thread may ask.
class ViewedInput {
public:
    LoadedScene loaded;
    std::optional<Scene> judging;  // The scene with its own programs, if --shader has replaced some.
    std::optional<Image> capture;
    Tolerances tolerances;
    bool simd = true;

    /// Every file of the scene's shaders, once. `from_disk` is for when they no longer compile.
    std::vector<ViewedSource> sources(bool from_disk) const;

    /// Lint's findings and the capture's diagnosis. Slow the first time.
    std::string findings_json() const;

private:
    mutable std::mutex finding_;
    mutable std::string findings_;
};

}  // namespace gt
