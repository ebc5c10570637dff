#pragma once

#include <map>
#include <string>

#include "scene/shader_module.hpp"

namespace gt::unreal {

/// Lines of HLSL, and the node that each stands for.
class Listing {
public:
    /// Every line of `text` is the node's. One with no stage is left out of traces.
    void add(std::string_view text, const NodeLine& node = {});
    void append(const Listing& other);

    const std::string& text() const { return text_; }
    const std::map<int, NodeLine>& nodes() const { return nodes_; }

private:
    std::string text_;
    int lines_ = 0;
    std::map<int, NodeLine> nodes_;
};

/// Gives each name once, letter case aside.
class Names {
public:
    /// `name`, or else it with `separator` and a number.
    std::string take(const std::string& name, std::string_view separator = "_");

private:
    std::map<std::string, int> taken_;
};

}  // namespace gt::unreal
