#pragma once

#include <memory>

#include "shader/compile/compile.hpp"

namespace gt {

namespace hlsl {
struct Unit;
}

struct EffectPass {
    std::string name;  // May be empty.
    StateBlock annotations;
    StageCall vertex, pixel;
    StateBlock state;           // All but its shaders.
    bool other_stages = false;  // Geometry, hull, domain or compute.
};

struct EffectTechnique {
    std::string name;
    StateBlock annotations;  // Their place is the technique's.
    std::vector<EffectPass> passes;
};

/// An HLSL file, read once. Its methods may be called from several threads.
class Effect {
public:
    /// Takes the source's file, defines, include, prelude and texts. Throws InputError for a fault outside
    /// the bodies of functions.
    explicit Effect(const ShaderSource& source);

    const std::vector<EffectTechnique>& techniques() const;

    /// The functions that give a colour, themselves or in a struct.
    std::vector<std::string> pixel_functions() const;

    /// Those that give a position.
    std::vector<std::string> vertex_functions() const;

    /// One of this effect's passes. A stage that it does not set is null.
    CompiledShader compile(const EffectPass& pass) const;

    /// The error of each function that has one, whether or not a technique calls it. Valid HLSL that we do
    /// not evaluate is no error here.
    std::vector<std::string> faults() const;

private:
    std::shared_ptr<const hlsl::Unit> unit_;
};

}  // namespace gt
