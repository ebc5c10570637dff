#pragma once

#include "shader/compile/hlsl/types.hpp"

namespace gt::hlsl {

/// `sampler` stands for any of Direct3D 9's samplers and for a later SamplerState, and only its use tells
/// which. So a first translation guesses and takes notes. If a guess was wrong, a second one knows.
class SamplerShapes {
public:
    /// Of the sampler that is declared at `origin`.
    Shape shape_of(const Token* origin, Shape guess) const;

    /// Each is false if the shapes disagree and it is too late to guess again.
    bool use(const Type& sampler, Shape shape);
    bool join(const Type& a, const Type& b);

    /// Ends the first translation. True if it guessed wrongly.
    bool settle();

private:
    std::map<const Token*, Shape> shapes_;
    std::multimap<const Token*, const Token*> joined_;
    std::vector<std::pair<const Token*, Shape>> uses_;
    std::vector<std::pair<const Token*, Shape>> guesses_;  // For those that are passed on, and never read.
    bool wrong_ = false;
    bool settled_ = false;
};

}  // namespace gt::hlsl
