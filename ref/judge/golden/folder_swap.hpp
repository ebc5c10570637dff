#pragma once

#include <filesystem>
#include <functional>

namespace gt {

/// Replaces `folder` by one that `fill` writes at the path it is given. Killed at any point, it leaves the
/// old folder or the new one, whole, at current_folder(folder). Processes that replace one folder take turns.
void replace_folder(const std::filesystem::path& folder,
                    const std::function<void(const std::filesystem::path&)>& fill);

/// `folder` itself, unless a replacement was killed while the old one stood aside.
std::filesystem::path current_folder(const std::filesystem::path& folder);

}  // namespace gt
