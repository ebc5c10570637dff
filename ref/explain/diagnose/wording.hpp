#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "explain/diagnose/diagnosis.hpp"

/// The sentences that both kinds of diagnosis end in.
namespace gt {

/// "0.5", or "(1, 0.8, 0.6)".
std::string number_list(std::span<const double> numbers, int digits = 4);

/// Rounded so that only none is "0%" and only all is "100%".
std::string share_text(double share);

/// With a capital and a full stop.
std::string as_sentence(std::string text);

/// "symptom: fix" for each cause that was found, joined; empty if none was.
std::string found_clause(const std::vector<Cause>& causes);

/// Its name, with any subjects: "textures-swapped (sand and rock)".
std::string cause_title(const Cause& cause);

std::vector<std::string> names_with_role(const std::vector<Cause>& causes, Cause::Role role);

}  // namespace gt
