#include "unreal/translate/formula.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "unreal/translate/site.hpp"

namespace gt::unreal {
namespace {

bool fits(const Site& site, std::string_view variant) {
    if (variant.empty()) return true;
    if (site.node.type == "MaterialFunctionCall")
        return variant == site.step.attribute || plain_name(variant) == plain_name(site.output());
    const std::size_t equals = variant.find('=');
    if (equals == std::string_view::npos) return site.step.input(variant) != nullptr;
    const auto property = site.own.values.find(variant.substr(0, equals));
    if (property == site.own.values.end()) return false;
    const std::string_view wanted = variant.substr(equals + 1);
    return property->second == (wanted == "true" ? Value(true) : Value(std::string(wanted)));
}

Term of_properties(const Properties& own, std::string_view keys, int width) {
    const auto numbers = [&](std::string_view key) {
        const auto found = own.values.find(key);
        return found == own.values.end() ? Vector{} : numbers_of(found->second);
    };
    const std::size_t comma = keys.find(',');
    if (comma == std::string_view::npos) return literal(numbers(keys), width);
    return literal({numbers(keys.substr(0, comma))[0], numbers(keys.substr(comma + 1))[0]}, 2);
}

std::optional<Term> operand_of(Site& site, const Operand& operand) {
    if (auto wired = site.input(operand.pin))
        return wired->is_texture() == (operand.width == texture_object) ? wired : std::nullopt;
    const std::string_view fallback = operand.fallback;
    const int width = std::max(operand.width, 1);
    if (fallback == "@normal") return site.depend(site.walk.world_normal());
    if (fallback == "@time") return run_time_value(site, "Time");
    if (fallback == "@uv") return texture_coordinates(site, site.own.number("ConstCoordinate"));
    if (fallback.starts_with('.')) return of_properties(site.own, fallback.substr(1), width);
    if (!fallback.empty()) return expression(fmt::format("({})({})", type_of(width), fallback), width);
    if (site.step.attribute.empty() || operand.width != shared_width) return std::nullopt;
    return attribute_default(site.step.attribute);
}

std::string filled_in(std::string_view code, const std::function<std::string(std::size_t)>& operand) {
    std::string text;
    for (std::size_t i = 0; i < code.size(); ++i)
        text += code[i] == '$' ? operand(static_cast<std::size_t>(code[++i] - '0')) : std::string(1, code[i]);
    return text;
}

/// The share of the pages' colour goes through a mix as the colour does.
void mix_fades(Site& site, const std::vector<Term>& terms) {
    if (terms[0].fade.empty() && terms[1].fade.empty()) return;
    const auto share = [](const Term& term) { return term.fade.empty() ? "0.0" : term.fade; };
    const std::string code =
        fmt::format("lerp({}, {}, {})", share(terms[0]), share(terms[1]), cast(terms[2], 1).code);
    site.fade = site.script.assign({code}, {.variable = "page_share"}).code;
}

Term apply_formula(Site& site, const Formula& formula) {
    std::vector<Term> terms;
    std::vector<Term> sharing;
    for (const Operand& operand : formula.operands) {
        const std::optional<Term> term = operand_of(site, operand);
        if (!term) {
            return site.unknown(literal({}, formula.width == shared_width ? open_width : formula.width), {},
                                fmt::format("its pin {} has no value that we know", operand.pin));
        }
        terms.push_back(*term);
        if (operand.width == shared_width) sharing.push_back(*term);
    }
    int common = common_width(sharing);
    if (common == open_width && formula.width != shared_width) common = 3;
    for (std::size_t i = 0; i < terms.size(); ++i) {
        const int width = formula.operands[i].width;
        if (width != texture_object) terms[i] = cast(terms[i], width == shared_width ? common : width);
    }
    if (formula.code == "lerp($0, $1, $2)") mix_fades(site, terms);
    Term value = expression(filled_in(formula.code, [&](std::size_t i) { return terms[i].code; }),
                            formula.width == shared_width ? common : formula.width);
    if (formula.standing == Standing::unknown) return site.unknown(value, formula.range);
    if (formula.standing == Standing::assumed) {
        const auto name = [&](std::size_t i) {
            const Operand& operand = formula.operands[i];
            return std::string(operand.pin.empty() ? operand.fallback.substr(1) : operand.pin);
        };
        const bool is_part = site.node.type == "MaterialFunctionCall" && !formula.variant.empty();
        site.assume(fmt::format("{}{}{}", formula.name, is_part ? "." : "", is_part ? formula.variant : ""),
                    formula.words.empty() ? filled_in(formula.code, name) : std::string(formula.words));
    }
    return value;
}

}  // namespace

std::optional<Term> by_formula(Site& site) {
    const bool is_call = site.node.type == "MaterialFunctionCall";
    if (is_call) {
        if (auto given = supplied_value(site)) return given;
        if (!site.script.project.find(site.own.reference("MaterialFunction"), site.owner()).is_epics)
            return std::nullopt;
    } else if (site.step.output != 0) {
        return std::nullopt;
    }
    const std::string subject = site.subject();
    for (const Formula& formula : is_call ? function_formulas() : class_formulas()) {
        if (formula.name == subject && fits(site, formula.variant)) return apply_formula(site, formula);
    }
    return std::nullopt;
}

}  // namespace gt::unreal
