#pragma once

#include "core/math/interval.hpp"
#include "scene/render_state.hpp"
#include "scene/target_storage.hpp"
#include "texture/tolerances.hpp"

/// From a pixel stage's output to what its target holds. With no `device`, each range is one exact value.
namespace gt {

using ColourRange = std::array<Interval<double>, 4>;

/// What a target holds after a value is written.
Interval<double> as_written(const Interval<double>& value, const Encoding& encoding,
                            const Tolerances* device);

/// Blending into one target.
class Blender {
public:
    Blender(const RenderState& state, std::size_t location, TargetStorage storage, const Tolerances* device);

    /// All four channels, whatever the write mask. `second` is the second source's colour.
    ColourRange operator()(ColourRange source, ColourRange second, ColourRange held) const;

private:
    using Range = Interval<double>;
    struct Operands {
        const ColourRange &source, &second, &held;
    };

    Range rounded_or_not(const Range& value, std::size_t channel) const;
    Range factor(BlendFactor which, const Operands& in, std::size_t channel) const;
    Range combine(const BlendEquation& equation, const Operands& in, std::size_t channel) const;

    OutputState state_;
    bool srgb_write_, has_alpha_;
    std::array<Encoding, 4> encodings_;
    const Tolerances* device_;
    ColourRange constant_;
};

}  // namespace gt
