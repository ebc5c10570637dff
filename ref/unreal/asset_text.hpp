#pragma once

#include <string>
#include <vector>

#include "unreal/asset.hpp"

namespace gt::unreal {

/// One wire or value of a part.
struct Fact {
    bool is_wire = false;
    std::string subject;  // A pin's label, or a property.
    std::string text;
    bool is_cosmetic = false;  // A description, a slider's range: nothing that a pixel depends on.
};

/// A node, or the settings and parameters of the asset itself.
struct AssetPart {
    std::string name;  // The node's, "Parameters" or "Settings".
    std::string title;
    std::vector<Fact> facts;
};

/// What an asset says, without layout, in an order that neither moving nodes nor saving again changes.
std::vector<AssetPart> asset_parts(const Asset& asset);

/// The same as text, a line for each fact, so that a line diff of two versions reads well.
std::string asset_text(const Asset& asset);

}  // namespace gt::unreal
