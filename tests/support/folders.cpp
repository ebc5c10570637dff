#include "support/folders.hpp"

#include <random>
#include <string>

namespace gt::test {

std::filesystem::path source_folder() { return GT_SOURCE_DIR; }
std::filesystem::path build_folder() { return GT_BUILD_DIR; }
std::filesystem::path shared_folder() { return source_folder().parent_path() / "shared"; }

TempFolder::TempFolder() {
    std::random_device random;
    do {
        path_ = std::filesystem::temp_directory_path() / ("groundtruth-" + std::to_string(random()));
    } while (!std::filesystem::create_directory(path_));
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace gt::test
