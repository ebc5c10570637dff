#include "render/draw/stage.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>

#include "render/draw/survey.hpp"
#include "texture/shader_sampler.hpp"

namespace gt {

struct Stage::Workers : tbb::enumerable_thread_specific<Worker> {};

Stage::Stage(const DrawContext& context, const ShaderModule& module, const Bindings& bindings,
             shader::LowerOptions options, bool inner)
    : isa_(context.isa), workers_(std::make_unique<Workers>()) {
    if (context.bounds) options.device = context.device.functions;
    options.portable = options.for_bounds && context.arithmetic_only && context.survey != nullptr;
    options.unknowns = options.for_bounds && !context.arithmetic_only;
    options.frame_size = {context.scene->camera.width, context.scene->camera.height};
    LineTally* const lines = context.survey != nullptr ? context.survey->lines() : nullptr;
    options.lines = lines != nullptr && module.stage == ShaderStage::pixel;
    program_ = shader::lower(module, bindings, options);
    for (const auto& [name, binding, integer, sampler] : program_.textures) {
        const bool drawn = !binding.pass.empty() || binding.ground;
        samplers_.emplace_back(binding, binding.sampler, integer, context.device,
                               drawn ? context.source(binding, options.rows_run_up) : nullptr);
    }
    evaluation_ = {.program = &program_,
                   .samplers = samplers_,
                   .bounds = options.for_bounds,
                   .inner = inner,
                   .functions = context.device.functions,
                   .either_line = !context.arithmetic_only,
                   .half_range_only = options.portable,
                   .counts = context.survey != nullptr && !context.bounds,
                   .causes = context.survey != nullptr && context.bounds};
    if (options.lines) evaluation_.line_ran = lines->watch(module, program_);
}

Stage::~Stage() = default;

Stage::Worker& Stage::worker() const {
    Worker& worker = workers_->local();
    if (!worker.evaluator) {
        worker.evaluation = evaluation_;
        worker.evaluator = shader::make_evaluator(worker.evaluation, isa_);
        worker.work.inputs.resize(program_.inputs.size());
    }
    return worker;
}

}  // namespace gt
