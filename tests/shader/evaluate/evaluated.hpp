#pragma once

#include <fmt/core.h>

#include <string>

#include "core/math/interval.hpp"
#include "shader/compile/compile.hpp"
#include "shader/evaluate/evaluator.hpp"
#include "shader/program/lower.hpp"

namespace gt::test {

/// A function of the inputs x, y and z, over one group of lanes.
class Evaluated {
public:
    static constexpr std::size_t lanes = shader::lane_group;
    using Points = std::array<std::array<double, 3>, lanes>;

    /// `body` returns a float.
    explicit Evaluated(const std::string& body, bool bounds = false, std::string_view isa = "scalar",
                       const std::string& before = "") {
        const ShaderModulePtr module =
            compile_text(fmt::format("#version 450\n{} in vec3 v; out float o; int exponent;\nfloat f(float "
                                     "x, float y, float z) {{ {} }}\nvoid main() {{ o = f(v.x, v.y, v.z); }}",
                                     before, body),
                         "t.frag");
        program_ = shader::lower(*module, {}, {.wanted = {{}}, .for_bounds = bounds});
        evaluation_ = {.program = &program_, .bounds = bounds};
        evaluator_ = shader::make_evaluator(evaluation_, isa);
        work_.pixels = work_.lanes = lanes;
        work_.inputs.resize(program_.inputs.size());
    }

    const shader::ResultRows& at(const Points& centres, const Points& errors = {}) {
        for (std::size_t k = 0; k < work_.inputs.size(); ++k) {
            shader::InputRows& rows = work_.inputs[k];
            for (std::size_t i = 0; i < lanes; ++i) {
                rows.value[i] = centres[i][program_.inputs[k].component];
                rows.error[i] = rows.apart[i] = errors[i][program_.inputs[k].component];
            }
        }
        return evaluator_->run(work_).results[0];
    }

    Interval<double> around(std::array<double, 3> centre, std::array<double, 3> error = {}) {
        Points centres;
        Points errors;
        centres.fill(centre);
        errors.fill(error);
        const shader::ResultRows& rows = at(centres, errors);
        return {rows.low[0], evaluation_.bounds ? rows.high[0] : rows.low[0]};
    }

    double operator()(double x, double y = 0, double z = 0) { return around({x, y, z}).lo; }

private:
    shader::Program program_;
    shader::Evaluation evaluation_;
    std::unique_ptr<shader::Evaluator> evaluator_;
    shader::Lanework work_;
};

}  // namespace gt::test
