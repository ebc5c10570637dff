#pragma once

#include "core/embedded.hpp"
#include "unreal/translate/listing.hpp"
#include "unreal/translate/supplied.hpp"
#include "unreal/translate/term.hpp"
#include "unreal/translate/translate.hpp"

namespace gt {
/// library.hlsl and custom.hlsl.
const EmbeddedFiles& material_library();
}  // namespace gt

namespace gt::unreal {

/// A shader being written. The body of `main` has no branches, so each variable serves all later lines.
class Script {
public:
    Script(Project& its_project, const Material& its_material, const Setup& its_setup);

    /// Adds a line that gives `value` to a new variable, named after `line.variable`.
    Term assign(Term value, NodeLine line);

    /// The same, the first time that this name is asked for.
    Term once(const std::string& name, const Term& value, const std::string& stage = {});

    Term uniform(const std::string& name, const Vector& value, int width);

    /// The slot's index. `key` tells slots apart.
    int texture(const std::string& key, TextureSlot slot);

    /// Its index, which an equal one shares.
    int remark(Remark remark);

    /// Tells each remark and texture that the value depends on which result it reaches.
    void reaches(const Term& value, const std::string& pin);

    bool is_painted(std::string_view layer) const;

    /// Of the defaults of the parameters with this name, if they differ and no instance decides.
    std::optional<Range> disagreement(ParameterKind kind, std::string_view name) const;

    Project& project;
    const Material& material;
    const Setup& setup;
    const std::vector<Supplied> supplied;

    Translation out;
    Listing functions, declarations, body;
    Names names;                   // Of HLSL's variables and functions.
    std::set<std::string> probes;  // Those that a line answers to already.

    struct CustomFunction {
        std::string name, error;
    };
    std::map<std::string, CustomFunction> customs;  // By their text.

private:
    std::multimap<std::string, Parameter> defaults_;  // By name, in lower case.
    std::map<std::string, Term> known_;
    std::map<std::string, int> slots_;
    std::map<std::tuple<Remark::Kind, std::string, std::string>, int> remarks_;
    Names bindings_;
};

}  // namespace gt::unreal
