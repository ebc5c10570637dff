#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "scene/scene.hpp"
#include "shader/evaluate/evaluator.hpp"
#include "shader/program/lower.hpp"
#include "texture/texture_query.hpp"

namespace gt {

class Survey;

/// What all the shader stages of one rendering share.
struct DrawContext {
    const Scene* scene = nullptr;
    Tolerances device;
    std::string_view isa;
    bool bounds = false;
    bool arithmetic_only = false;
    bool inner = false;  // The frame's last passes give inner ranges beside their exact values.
    bool traced = false;
    Survey* survey = nullptr;

    /// What a texture that is an earlier pass's target or a ground buffer reads from.
    std::function<const TexelSource*(const TextureBinding&, bool rows_run_up)> source;
};

/// A stage of a user's shader, ready to run on any thread.
class Stage {
public:
    /// One thread's own.
    struct Worker {
        shader::Evaluation evaluation;
        std::unique_ptr<shader::Evaluator> evaluator;
        shader::Lanework work;

        const shader::Outcome& run() const { return evaluator->run(work); }
    };

    Stage(const DrawContext& context, const ShaderModule& module, const Bindings& bindings,
          shader::LowerOptions options, bool inner = false);
    ~Stage();

    const shader::Program& program() const { return program_; }
    bool gives_bounds() const { return evaluation_.bounds; }
    bool gives_inner() const { return evaluation_.inner; }
    Worker& worker() const;

private:
    struct Workers;

    shader::Program program_;
    std::vector<ShaderSampler> samplers_;
    shader::Evaluation evaluation_;
    std::string_view isa_;
    std::unique_ptr<Workers> workers_;
};

/// Lanes are counted up to a multiple of this.
constexpr std::size_t whole_groups(std::size_t lanes) {
    return (lanes + shader::lane_group - 1) / shader::lane_group * shader::lane_group;
}

}  // namespace gt
