#pragma once

#include <filesystem>
#include <functional>
#include <vector>

/// Outputs of several files, which appear whole or not at all. Processes that write the same one take turns.
namespace gt {

/// Writes the files under the folder that it is given, which is a hidden one beside their place.
using FillFolder = std::function<void(const std::filesystem::path&)>;

/// Killed at any point, it leaves the old folder or the new one, whole, at current_folder(folder). It refuses
/// a folder that holds an input of the run; the caller sees to it that the rest is ours.
void replace_folder(const std::filesystem::path& folder, const FillFolder& fill);

/// `folder` itself, unless a replacement was killed while the old one stood aside.
std::filesystem::path current_folder(const std::filesystem::path& folder);

/// Adds `parts` to `folder`: files or folders, by their paths from it, all of which `fill` writes. Refuses if
/// one is there already. The last part appears last, so make it the one that names the others: what a killed
/// run left without it is cleared by the next.
void add_to_folder(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& parts,
                   const FillFolder& fill);

}  // namespace gt
