#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "unreal/asset.hpp"

namespace gt::unreal {

/// The outcome of looking for an asset that another one names.
struct Found {
    const Asset* asset = nullptr;
    bool is_epics = false;  // Part of the engine or its plugins, so in no project. Not the user's problem.
    bool may_be_epics = false;  // In a plugin that the project lacks and that we do not know.
    std::string problem;        // If there is no asset: which, where it was sought, and what to do.
};

/// Finds assets by Unreal's paths, and reads each once. They live as long as it does. Safe across threads.
class Project {
public:
    Project();
    ~Project();

    /// Reads `file` wherever `place` is asked for, as if it lay there. Call it before anything is read.
    void substitute(const std::filesystem::path& place, const std::filesystem::path& file);

    /// Follows redirectors. Throws InputError.
    const Asset& open(const std::filesystem::path& file);

    /// A redirector stays one. Throws InputError.
    const Asset& open_as_stored(const std::filesystem::path& file);

    /// `path` is a Reference's, held by `from`. Follows redirectors and looks in plugins.
    Found find(std::string_view path, const Asset& from);

    /// Every `.uasset` of the project that `asset` belongs to, with its plugins', sorted.
    std::vector<std::filesystem::path> files_beside(const Asset& asset);

    /// The same for every asset of one project and its plugins.
    std::filesystem::path folder_of(const std::filesystem::path& file);

    /// The files read so far, for watching and hashing.
    std::vector<std::filesystem::path> files_read() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Every `.uasset` under a folder, sorted.
std::vector<std::filesystem::path> asset_files(const std::filesystem::path& folder);

}  // namespace gt::unreal
