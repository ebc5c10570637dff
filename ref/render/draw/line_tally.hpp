#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>

#include "render/shader_survey.hpp"
#include "shader/program/program.hpp"

namespace gt {

/// Which lines of users' pixel stages have run, from any thread. A line is one, whichever passes share it.
class LineTally {
public:
    /// Adds the lines of a program that was lowered with them, and gives what its evaluators are to call.
    std::function<void(shader::Place)> watch(const ShaderModule& module, const shader::Program& program);

    /// Every line that the uniforms leave in reach has run, so more pixels would tell nothing.
    bool is_settled() const { return awaited_ == 0; }

    /// By file and line.
    std::vector<CodeLine> lines() const;

private:
    struct Entry {
        std::string node;
        bool awaited = false;
        std::atomic<bool> ran = false;
    };

    std::mutex mutex_;
    std::map<std::pair<std::string, int>, Entry> entries_;
    std::atomic<std::size_t> awaited_ = 0;
};

}  // namespace gt
