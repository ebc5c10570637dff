#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <set>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "judge/judge.hpp"
#include "load/load_scene.hpp"
#include "random_program.hpp"
#include "render/render.hpp"
#include "shader/compile/compile.hpp"
#include "shader/program/discrete.hpp"
#include "shader/program/listing.hpp"
#include "shader/program/lower.hpp"
#include "support/folders.hpp"
#include "trials.hpp"

namespace gt::trials {
namespace {

CaptureVerdict judged(Device& device, const RandomProgram& program, const std::filesystem::path& folder) {
    const Scene scene = load_scene(program.write(folder)).scene;
    const Tolerances& tolerances = device.profile.tolerances;
    const Image capture = device.gpu.capture(scene);
    if (const std::string fault = sifting_fault(scene, tolerances, render_bounds(scene, tolerances), capture);
        !fault.empty())
        throw InputError(fault);
    return judge(scene, render(scene).frame, capture, tolerances, {.allows_undefined_nan = true}).verdict;
}

std::string failure_text(const CaptureVerdict& verdict) {
    const Offender& worst = verdict.worst.at(0);
    return fmt::format("{} pixels outside; at {},{} {} is {:.9g}, not from {:.9g} to {:.9g}", verdict.outside,
                       worst.pixel.x, worst.pixel.y, worst.channel, worst.captured, worst.low, worst.high);
}

double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values.empty() ? 0
                          : values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

/// The line that closes the block that this one opens, or else this one.
std::size_t end_of_block(const std::vector<std::string>& lines, std::size_t first) {
    std::ptrdiff_t depth = 0;
    for (std::size_t i = first; i < lines.size(); ++i) {
        depth += std::ranges::count(lines[i], '{') - std::ranges::count(lines[i], '}');
        if (depth <= 0) return i;
    }
    return first;
}

}  // namespace

bool programs_use_every_operation(unsigned count) {
    std::set<std::string> unused;
    for (const shader::Operation& row : shader::operations) {
        if (is_arithmetic(row.op) && row.op != shader::Op::discrete) unused.emplace(row.name);
    }
    for (const shader::DiscreteFunction& row : shader::discrete_functions)
        unused.insert(fmt::format("integer_{}", row.name));
    // Mesa 22's llvmpipe gets imulExtended wrong, and may crash on it.
    std::erase_if(unused, [](const std::string& name) { return name.starts_with("integer_high_product"); });
    for (unsigned seed = 1; seed <= count && !unused.empty(); ++seed) {
        const RandomProgram random = random_program(seed);
        const ShaderModulePtr module =
            compile_text(fmt::format("{}{}\n{}", random.head, fmt::join(random.lines, "\n"), random.tail),
                         "random" + random.extension);
        const shader::Program program = lower(
            *module, {}, shader::LowerOptions{.wanted = {{.index = 0}, {.index = 1}}, .for_bounds = true});
        for (const shader::Instruction& instruction : program.instructions)
            unused.erase(label_of(program, instruction));
    }
    if (!unused.empty()) fmt::print("no program uses {}\n", fmt::join(unused, ", "));
    return unused.empty();
}

bool try_random_programs(Device& device, Generator generator, unsigned first_seed, unsigned count) {
    const test::TempFolder folder;
    unsigned failing = 0;
    unsigned refused = 0;
    std::int64_t outside = 0;
    std::vector<double> undecided;
    std::vector<double> errors;
    for (unsigned seed = first_seed; seed < first_seed + count; ++seed) {
        try {
            const CaptureVerdict verdict = judged(device, generator(seed), folder.path());
            undecided.push_back(verdict.undecided);
            errors.push_back(verdict.layers.back().error.median);
            outside += verdict.outside;
            if (verdict.outside == 0) continue;
            ++failing;
            fmt::print("seed {}: {}\n", seed, failure_text(verdict));
        } catch (const InputError& error) {
            ++refused;
            fmt::print("seed {}: refused: {}\n", seed, error.what());
        }
        std::fflush(stdout);
    }
    const auto conclusive =
        std::ranges::count_if(undecided, [](double share) { return share <= JudgeOptions{}.max_undecided; });
    fmt::print("{} programs, {} refused, {} failing with {} pixels outside, {} conclusive\n", count, refused,
               failing, outside, conclusive);
    fmt::print(
        "undecided share: median {:.3g}, ninth decile {:.3g}; median error: median {:.3g}, ninth decile "
        "{:.3g}\n",
        quantile(undecided, 0.5), quantile(undecided, 0.9), quantile(errors, 0.5), quantile(errors, 0.9));
    // Bounds that decide nothing would hold anything.
    return failing == 0 && refused == 0 && 2 * conclusive >= count;
}

void write_reduced(Device& device, unsigned seed, const std::filesystem::path& folder) {
    RandomProgram program = random_program(seed);
    if (judged(device, program, folder).outside == 0) return;
    const auto still_fails_without = [&](std::size_t first, std::size_t last) {
        RandomProgram shorter = program;
        const auto begin = shorter.lines.begin();
        shorter.lines.erase(begin + static_cast<std::ptrdiff_t>(first),
                            begin + static_cast<std::ptrdiff_t>(last) + 1);
        try {
            if (judged(device, shorter, folder).outside == 0) return false;
        } catch (const InputError&) {
            return false;
        }
        program = shorter;
        return true;
    };
    for (std::size_t i = 0; i < program.lines.size();) {
        if (!still_fails_without(i, end_of_block(program.lines, i))) ++i;
    }
    fmt::print("{}{}: {}\n{}\n", program.name + program.extension,
               program.vertex.empty() ? "" : " with a vertex stage",
               failure_text(judged(device, program, folder)), fmt::join(program.lines, "\n"));
}

}  // namespace gt::trials
