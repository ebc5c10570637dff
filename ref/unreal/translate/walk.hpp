#pragma once

#include <memory>

#include "unreal/translate/script.hpp"

namespace gt::unreal {

/// Writes the lines of a circuit's steps, each once, when a result first needs it.
class Walk {
public:
    Walk(Script& script, Drawing drawing);

    /// A pin of the material, or its constant or default.
    Term result(const std::string& attribute);

    /// The Normal pin in world space.
    Term world_normal();

    /// A pin of the first Runtime Virtual Texture Output. Nothing if it is unwired, or there is none.
    std::optional<Term> written(std::string_view pin);
    const std::optional<Place>& page_output();

    /// The walk that draws the pages, beside that of a landscape which reads them back.
    Walk& pages();

    /// Whether it leads only to a reroute with no input, which leaves its pin unwired.
    bool dangles(const Link& link);

    /// Whether it is the pixel's own absolute position, or the channels `mask` of that.
    bool is_position(Link link, std::string_view mask) const;

    /// The line of a node, with a variable that is named after it and `part`.
    NodeLine line_of(Place place, const std::string& part);

    /// Of a link whose step has been written.
    Term value_of(const Link& link) const;

    Script& script() const { return script_; }
    Circuit& circuit() { return circuit_; }
    Drawing drawing() const { return drawing_; }

private:
    Term follow(const Link& link);
    void write(int index);

    Script& script_;
    Drawing drawing_;
    Circuit circuit_;
    std::map<int, Term> values_;
    std::map<int, std::string> prefixes_;  // Of each scope's variables.
    std::optional<Term> world_normal_;
    std::optional<std::optional<Place>> page_output_;
    std::unique_ptr<Walk> pages_;
};

}  // namespace gt::unreal
