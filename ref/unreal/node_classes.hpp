#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "unreal/asset.hpp"

namespace gt::unreal {

/// As the editor titles it: "Lerp", "TransformVector (Tangent to World)", a parameter's or function's name.
std::string node_title(const Node& node);

/// The name of an output that gives a value of its own: "Normal" of an RVT sample or of
/// BreakMaterialAttributes (in `owner`'s engine version), an attribute, a function's output. Else empty.
std::string output_name(const Asset& owner, const Node& node, int output);

/// "Normal" for the GUID in "AttributeSetTypes[i]"; an unknown one gives its first eight digits.
std::string attribute_name(std::string_view guid);

/// A Runtime Virtual Texture Sample, be it a parameter or not.
bool is_page_sample(const Node& node);

/// "rb" for a ComponentMask's flags R and B.
std::string channels_flagged(const Properties& own);

/// If it is a parameter, whose name is "ParameterName".
std::optional<ParameterKind> parameter_kind(const Node& node);

/// Adds what Unreal does not store because it is the default. `type` is a node's, or an asset's class.
void fill_defaults(std::string_view type, Properties& properties);

}  // namespace gt::unreal
