#pragma once

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/folders.hpp"

namespace gt::test {

struct Outcome {
    int status = 0;  // 128 + the signal, if one ended it.
    std::string out;
    std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

struct Conditions {
    rlim_t file_bytes = RLIM_INFINITY;  // Writes past this fail, as on a full disk.
    bool obey_permissions = false;      // Even as root.
    bool closed_pipe = false;           // As standard output.
};

/// Runs build/groundtruth in an empty folder of the test's own.
class ProgramTest : public testing::Test {
protected:
    using Words = std::vector<std::string>;

    pid_t start(Words words, const Conditions& conditions = {}) const;
    Outcome finish(pid_t process) const;
    Outcome run(const Words& words, const Conditions& conditions = {}) const {
        return finish(start(words, conditions));
    }

    std::filesystem::path path(const std::string& name) const { return folder_ / name; }

    /// Every file under a folder, hidden ones too, by its path from there; sorted.
    Words files_in(const std::string& name) const;

private:
    TempFolder folder_;
    TempFolder streams_;
};

inline auto exits_with(int status) { return testing::Field("status", &Outcome::status, status); }

inline auto exits_with(int status, const std::string& words) {
    const auto holds_words = testing::HasSubstr(words);
    return testing::AllOf(exits_with(status),
                          testing::AnyOf(testing::Field("out", &Outcome::out, holds_words),
                                         testing::Field("err", &Outcome::err, holds_words)));
}

}  // namespace gt::test
