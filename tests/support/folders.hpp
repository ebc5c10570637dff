#pragma once

#include <filesystem>

namespace gt::test {

std::filesystem::path source_folder();
std::filesystem::path build_folder();

/// Public test data kept beside the checkout. It may be absent; tests that need it then skip.
std::filesystem::path shared_folder();

/// A new empty folder, removed with its contents on destruction.
class TempFolder {
public:
    TempFolder();
    ~TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

private:
    std::filesystem::path path_;
};

}  // namespace gt::test
