#pragma once

#include <string>
#include <vector>

#include "groundtruth/frame.hpp"
#include "groundtruth/scene.hpp"

namespace groundtruth {

/// The reference frame, with every layer.
GROUNDTRUTH_API Frame render(const Scene& scene);

struct TraceValue {
    std::string stage;
    std::string name;
    std::vector<double> values;
    std::string space;  // Of a vector, such as "world" or "tangent"; else empty.
};

/// Every intermediate value of one pixel, in the order computed. The last stage, "result", holds its layers.
GROUNDTRUTH_API std::vector<TraceValue> trace(const Scene& scene, int x, int y);

}  // namespace groundtruth
