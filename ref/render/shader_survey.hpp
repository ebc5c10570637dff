#pragma once

#include <string>
#include <vector>

#include "render/render.hpp"

/// What a scene's own shaders do on its pixels, line by line.
namespace gt {

/// The half-width past which a colour's bounds say nothing.
inline constexpr double widest_colour = 16.0 / 255;

/// A line that keeps some output from being bounded closely.
struct Uncertainty {
    enum class Kind {
        not_finite,  // Undefined, and the exact output there is NaN or infinite.
        undefined,
        divergent,  // A derivative under a branch.
        wide
    };
    Kind kind = Kind::wide;
    std::string file;
    int line = 0;
    std::string texture;  // If it is a read.
    std::string what, advice;

    std::vector<bool> marked;  // For each pixel of the frame; empty if there is none.
    std::int64_t pixels = 0;
    Pixel example;
    bool in_pages = false;
    bool in_vertices = false;

    /// "at 1,912 pixels, such as 212,340", "in the pages" or "at some vertices".
    std::string extent() const;
};

/// For outputs of any pass whose bounds have a half-width over `widest`. The most pixels first.
std::vector<Uncertainty> find_uncertainties(const Scene& scene, const Tolerances& tolerances, double widest,
                                            const RenderOptions& options = {});

/// What each pixel executes, over all passes on screen, after folding what the uniforms decide. An operation
/// is one on a single number. Both are empty if no shader draws a pixel.
struct ShaderCost {
    Plane reads, operations;

    /// Over the pixels that it draws. The same on every machine.
    double mean_reads() const { return mean_of(reads); }
    double mean_operations() const { return mean_of(operations); }
    double mean_of(const Plane& counts) const;
};

ShaderCost shader_cost(const Scene& scene, const RenderOptions& options = {});

/// A line of a pixel stage that holds code.
struct CodeLine {
    std::string file;
    int line = 0;
    std::string node;  // The graph's node that it stands for, if any.
    bool ran = false;  // For some pixel of the frame, of an earlier pass or of a page.
};

/// By file and line. Functions that nothing calls are left out.
std::vector<CodeLine> code_lines(const Scene& scene, const RenderOptions& options = {});

}  // namespace gt
