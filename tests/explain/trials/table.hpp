#pragma once

#include <string>
#include <vector>

#include "explain/diagnose/diagnosis.hpp"

namespace gt::trials {

/// Counts of captures.
struct Tally {
    int made = 0;
    int shows = 0;
    int right = 0;  // The first cause; for a capture with no cause to name, that none is called a fault.
    int fault = 0;
    int ambiguous = 0;
    int unexplained = 0;
    int wrong = 0;  // Called `fault`, with a cause that was not planted.

    void add(const Diagnosis& diagnosis, bool showing, bool is_right, bool is_wrong);
    void add(const Tally& other);
};

/// Rows in the order first asked for, printed as Markdown.
class Table {
public:
    Tally& operator[](const std::string& row);
    Tally total() const;
    std::string text(const std::string& heading) const;

private:
    std::vector<std::pair<std::string, Tally>> rows_;
};

}  // namespace gt::trials
