#include "core/scratch_folder.hpp"

#include <fmt/core.h>

#include <random>

namespace gt {

ScratchFolder::ScratchFolder() {
    std::random_device random;
    do {
        path_ = std::filesystem::temp_directory_path() / fmt::format("groundtruth-{:08x}", random());
    } while (!create_directory(path_));
    permissions(path_, std::filesystem::perms::owner_all);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    remove_all(path_, ignored);
}

}  // namespace gt
