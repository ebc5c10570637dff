#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "app/cli/context.hpp"

namespace gt::cli {

struct AssetRequest {
    std::vector<std::filesystem::path> named;  // Each must be a material or what one uses.
    std::vector<std::filesystem::path> found;  // In folders, where other classes are passed over.
    std::filesystem::path writer;

    /// Takes the assets and projects out of `paths`, and the folders that hold assets and no scene.
    void take_from(std::vector<std::filesystem::path>& paths);

    bool empty() const { return named.empty() && found.empty(); }
};

/// Prints the findings, and adds to the two lists. Returns whether every asset could be judged.
bool lint_assets(const AssetRequest& request, const Context& context, nlohmann::ordered_json& findings,
                 nlohmann::ordered_json& assets);

}  // namespace gt::cli
