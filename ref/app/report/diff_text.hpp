#pragma once

#include <string>
#include <vector>

#include "judge/compare/diff.hpp"
#include "judge/result.hpp"

/// What `diff` found, in words. No text here ends in a newline.
namespace gt {

/// One line, which names the mistake if one was found.
std::string diff_summary(const PairDiff& pair);

/// The two files, each layer's figures, and the notes.
std::vector<std::string> diff_lines(const PairDiff& pair);

/// For the writers of text, JUnit and Markdown that `check` uses. Its notes are diff_lines.
SceneResult diff_as_result(const PairDiff& pair);

}  // namespace gt
