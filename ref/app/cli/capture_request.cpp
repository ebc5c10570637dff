#include "app/cli/capture_request.hpp"

#include <fmt/core.h>

#include "core/files.hpp"
#include "judge/profile.hpp"

namespace gt::cli {

Argument CaptureRequest::declare(Arguments& arguments) {
    const Argument capture =
        arguments.add("--capture", path, "An EXR, an engine's dump, or a folder with one image a layer");
    arguments.add("--layers", layer_table, "A table of the capture's layer names and encodings")
        .value_name("FILE");
    arguments
        .add("--profile", profile, "llvmpipe, nvidia, generic or a file (default: by the capture's device)")
        .value_name("NAME");
    return capture;
}

std::vector<std::string> CaptureRequest::words() const {
    std::vector<std::string> words{"--capture", to_utf8(path)};
    if (!layer_table.empty()) words.insert(words.end(), {"--layers", to_utf8(layer_table)});
    if (!profile.empty()) words.insert(words.end(), {"--profile", profile});
    return words;
}

Tolerances CaptureRequest::tolerances_for(Capture& capture) const {
    const Profile chosen = profile.empty() ? profile_for_device(capture.device) : load_profile(profile);
    capture.assumptions.push_back(fmt::format("the device is within the {} profile.", chosen.name));
    return chosen.tolerances;
}

}  // namespace gt::cli
