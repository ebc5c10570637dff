#pragma once

#include <string>
#include <vector>

#include "unreal/circuit.hpp"

namespace gt::wiring {

/// A node, as an artist finds it.
struct Spot {
    std::string name;   // The export's.
    std::string title;  // The editor's.
    std::string owner;  // The material or function that holds it.
    std::string path;   // As Circuit::node_path.

    Spot(const unreal::Circuit& circuit, unreal::Place place);
    Spot(const unreal::Circuit& circuit, int step);

    /// "Lerp" in MF_Blend
    std::string text() const;
};

struct Finding {
    std::string rule;
    std::vector<Spot> nodes;  // The first is where to look.
    std::string message;      // What is wired, and what the artist will see.
    std::string fix;

    /// "Lerp" (MaterialExpressionLinearInterpolate_1) in MF_Blend
    std::string place() const;
};

}  // namespace gt::wiring
