#pragma once

#include <deque>

#include "shader/compile/compile.hpp"

namespace gt::compile {

/// Comments become spaces, and every line keeps its number.
std::string without_comments(std::string_view text);

/// The files of one stage. The compiler knows each by an alias, so that no path has to be quoted for it.
class Sources {
public:
    struct File {
        std::filesystem::path path;
        std::string alias;
        std::string written;
        std::string code;  // Without comments and `#version`.
        bool once = false;
        std::vector<std::size_t> line_starts;  // In `written`.
    };

    Sources(const ShaderSource& source, const std::filesystem::path& main, Defines defines);

    const File& main() const { return files_.front(); }
    const std::deque<File>& files() const { return files_; }

    /// What follows the first `#version` of the preludes and the main file; else empty.
    const std::string& version() const { return version_; }

    /// The defines, and then an `#include` of each prelude and of the main file.
    std::string root() const;

    /// What `#include "name"` means in the file of that alias. Null if there is no such file.
    const File* find(const std::string& name, const std::string& includer);

    /// `text` with each file that `find` gave in place of its `#include`.
    std::string with_includes(std::string_view text) const;

    /// The macros that the conditions of the files read so far test, and that none of them defines.
    std::vector<std::string> switches() const;

    /// With paths in place of aliases.
    std::string with_names(std::string text) const;

    /// Empty if there is no such line.
    std::string_view written_line(std::string_view alias, int line) const;

    /// "FILE:LINE:COLUMN: cause", the line, and a mark under the character at `offset`.
    std::string message(std::string_view alias, int line, std::size_t offset, std::string_view cause) const;

    /// Throws "FILE:LINE: cause".
    [[noreturn]] void fail(std::string_view alias, int line, std::string_view cause) const;

private:
    const File& open(const std::filesystem::path& path);
    void append(std::string& out, std::string_view text, std::vector<const File*>& open_files,
                std::set<const File*>& seen) const;

    const ShaderSource& source_;
    Defines defines_;
    std::deque<File> files_;
    std::vector<const File*> first_;
    std::map<std::pair<std::string, std::string>, const File*> found_;
    std::string version_;
    std::size_t bytes_ = 0;
};

}  // namespace gt::compile
