#pragma once

#include "core/math/probe.hpp"
#include "render/draw/quads.hpp"
#include "render/kernels.hpp"

namespace gt {

/// One pass of a user's shader, over the terrain or a mesh.
class ShaderDraw {
public:
    /// Something that the pixel stage gives, and the row of a Shaded that takes each of its components.
    struct Output {
        shader::Wanted wanted;
        std::vector<std::size_t> rows;
    };

    /// A row for a component that nothing takes.
    static constexpr std::size_t no_row = ~std::size_t{0};

    ShaderDraw(DrawContext context, const Draw& draw, const ShaderPass& pass, std::vector<Output> outputs,
               bool on_pages = false);

    const VertexStage& vertices() const { return vertices_; }
    bool may_discard() const { return discards_.has_value(); }

    std::size_t outputs() const { return outputs_.size(); }

    /// How many components the output has. One that is a variable gets its rows once that is known.
    std::size_t size_of(std::size_t output) const { return pixels_.program().results[output].size(); }
    void set_rows(std::size_t output, std::vector<std::size_t> rows) {
        outputs_[output].rows = std::move(rows);
    }

    /// The rows of a Shaded that it needs.
    std::size_t rows() const;

    /// For each batch: calls `begin`, which fills all rows; overwrites those of the outputs; and calls `end`.
    using Step = std::function<void(std::span<const Fragment>)>;
    void shade(const Patch& patch, std::span<const Fragment> fragments, Shaded& shaded, const Step& begin,
               const Step& end, Recorder* recorder) const;

    /// Calls visit(fragment, surely) for each that is or may be discarded.
    void find_discarded(const Patch& patch, std::span<const Fragment> fragments,
                        const std::function<void(const Fragment&, bool)>& visit) const;

private:
    shader::LowerOptions lowering(bool for_bounds) const;

    DrawContext context_;
    const ShaderPass& pass_;
    Bindings bindings_;
    bool rows_run_up_;
    bool on_pages_;
    std::vector<Output> outputs_;
    VertexStage vertices_;
    Stage pixels_;
    std::optional<Stage> discards_;
    std::optional<Stage> exact_;  // Beside bounds, for a survey.
};

}  // namespace gt
