#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "explain/wiring/pairing.hpp"

/// Faults in the wiring of Unreal materials. docs/reference/lint.md defines each rule.
namespace gt::wiring {

struct Verdict {
    std::vector<Finding> findings;
    std::vector<std::string> errors;  // What it needs and lacks. The findings are those of the rest.
    std::vector<std::string> notes;   // What was assumed, or left unknown.
    Space pages = Space::unknown;     // Of the normal that it reads from an RVT.
};

/// Safe across threads.
class Linter {
public:
    /// `writer` is the material that fills every RVT. If it is empty, each project's own are found.
    explicit Linter(unreal::Project& project, const std::filesystem::path& writer = {});

    /// Pairs only these readers, and only with that landscape, which may be null.
    Linter(unreal::Project& project, const std::vector<unreal::Material>& readers,
           const unreal::Material* landscape);

    /// Of a material, an instance or a function. Throws InputError if a parent is missing, or on a cycle.
    Verdict lint(const unreal::Asset& asset);
    Verdict lint(const unreal::Material& material);

private:
    const Pairing& pairing(const unreal::Asset& asset);
    void judge_normal(const Member& member, Verdict& verdict);
    void judge_output(const Member& member, const PageOutput& output, Verdict& verdict);
    void drop_what_instances_set(const Member& member, std::vector<Finding>& findings);

    unreal::Project& project_;
    Surveyor surveyor_;
    std::optional<Member> writer_;
    std::optional<Pairing> fixed_pairing_;
    OnceCache<Pairing> pairings_;
};

}  // namespace gt::wiring
