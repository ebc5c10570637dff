#include "shader/compile/sources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/find_file.hpp"
#include "core/text.hpp"
#include "shader/compile/tokens.hpp"

namespace gt::compile {
namespace {

/// What follows "#name", if that is the line.
std::optional<std::string_view> directive(std::string_view line, std::string_view name) {
    line = trimmed(line);
    if (!line.starts_with('#')) return std::nullopt;
    line = trimmed(line.substr(1));
    if (!line.starts_with(name)) return std::nullopt;
    return trimmed(line.substr(name.size()));
}

std::string with_plain_line_ends(std::string_view text) {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\r' || !text.substr(i + 1).starts_with('\n'))
            plain += text[i] == '\r' ? '\n' : text[i];
    }
    return plain;
}

}  // namespace

std::string without_comments(std::string_view text) {
    std::string code;
    std::size_t owed = 0;  // Line ends inside a comment do not end a directive, so they come after it.
    bool in_directive = false;
    for (std::size_t i = 0; i < text.size();) {
        std::size_t end = i + 1;
        const std::string_view two = text.substr(i, 2);
        if (two == "//") {
            end = text.find('\n', i);
            while (end != std::string_view::npos && text[end - 1] == '\\') end = text.find('\n', end + 1);
        } else if (two == "/*") {
            end = text.find("*/", i + 2);
            if (end == std::string_view::npos)
                return code.append(text.substr(i));  // The compiler's to refuse.
            end += 2;
        } else {
            if (text[i] == '"') end = std::min(text.find_first_of("\"\n", i + 1), text.size() - 1) + 1;
            if (two == "\\\n") ++end;
            code += text.substr(i, end - i);
            if (text[i] == '#') in_directive = true;
            if (code.back() == '\n' && two != "\\\n") {
                code.append(std::exchange(owed, 0), '\n');
                in_directive = false;
            }
            i = end;
            continue;
        }
        owed += static_cast<std::size_t>(std::ranges::count(text.substr(i, end - i), '\n'));
        code += ' ';
        if (!in_directive) code.append(std::exchange(owed, 0), '\n');
        i = end;
    }
    return code;
}

Sources::Sources(const ShaderSource& source, const std::filesystem::path& main, Defines defines)
    : source_(source), defines_(std::move(defines)) {
    open(main);
    const std::string own_version = std::exchange(version_, {});
    for (const auto& prelude : source.prelude) first_.push_back(&open(prelude));
    first_.push_back(&files_.front());
    if (version_.empty()) version_ = own_version;
}

const Sources::File& Sources::open(const std::filesystem::path& path) {
    const std::filesystem::path normal = path.lexically_normal();
    if (const auto known = std::ranges::find(files_, normal, &File::path); known != files_.end())
        return *known;
    const auto given = source_.texts.find(normal);
    std::string text = given != source_.texts.end() ? given->second : read_text(path);
    if (text.find('\0') != std::string::npos) {
        throw InputError(
            fmt::format("{}: the file is UTF-16 or is not text; save it as UTF-8", to_utf8(path)));
    }
    bytes_ += text.size();
    if (bytes_ > limits::shader_source_bytes) {
        throw InputError(fmt::format("{}: the shader's files pass the limit of {} MiB", to_utf8(path),
                                     limits::shader_source_bytes >> 20));
    }
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    File file{
        .path = normal, .alias = fmt::format("@{}@", files_.size()), .written = with_plain_line_ends(text)};
    for (std::string_view rest = file.written; !rest.empty(); take_line(rest))
        file.line_starts.push_back(file.written.size() - rest.size());
    const std::string code = without_comments(file.written);
    for (std::string_view rest = code; !rest.empty(); file.code += '\n') {
        const std::string_view line = take_line(rest);
        if (const auto version = directive(line, "version")) {
            if (version_.empty() && first_.size() <= source_.prelude.size()) version_ = *version;
        } else if (directive(line, "pragma") == "once") {
            file.once = true;
        } else {
            file.code += line;
        }
    }
    file.code += '\n';  // The last line may end in a backslash.
    return files_.emplace_back(std::move(file));
}

std::string Sources::root() const {
    std::string text;
    for (const auto& [name, value] : defines_) text += fmt::format("#define {} {}\n", name, value);
    for (const File* file : first_) text += fmt::format("#include \"{}\"\n", file->alias);
    return text;
}

const Sources::File* Sources::find(const std::string& name, const std::string& includer) {
    const File*& found = found_[{includer, name}];
    if (found != nullptr) return found;
    if (const auto own = std::ranges::find(files_, name, &File::alias); own != files_.end())
        return found = &*own;

    std::vector<std::filesystem::path> folders;
    if (const auto from = std::ranges::find(files_, includer, &File::alias); from != files_.end()) {
        folders.push_back(from->path.parent_path());
    }
    folders.push_back(main().path.parent_path());
    folders.insert(folders.end(), source_.include.begin(), source_.include.end());
    for (const auto& folder : folders) {
        const std::filesystem::path plain = (folder / path_from_utf8(name)).lexically_normal();
        if (source_.texts.contains(plain)) return found = &open(plain);
        if (const auto path = find_file(folder, name)) return found = &open(*path);
    }
    return nullptr;
}

void Sources::append(std::string& out, std::string_view text, std::vector<const File*>& open_files,
                     std::set<const File*>& seen) const {
    const std::string includer = open_files.empty() ? "" : open_files.back()->alias;
    while (!text.empty()) {
        const std::string_view line = take_line(text);
        const auto quoted = directive(line, "include");
        if (!quoted || quoted->size() < 2) {
            out.append(line) += '\n';
            continue;
        }
        // One that was never looked for lies under a false #if. One that is open is held off by its guard.
        const auto found = found_.find({includer, std::string(quoted->substr(1, quoted->size() - 2))});
        const File* file = found == found_.end() ? nullptr : found->second;
        if (file == nullptr || std::ranges::count(open_files, file) > 0) continue;
        const bool first_time = seen.insert(file).second;
        if (out.size() > 4 * limits::shader_source_bytes && !first_time) {
            fail(file->alias, 1, "is included too many times");
        }
        const std::string guard = "GT_ONCE_" + file->alias.substr(1, file->alias.size() - 2);
        if (file->once) out += fmt::format("#ifndef {0}\n#define {0}\n", guard);
        open_files.push_back(file);
        append(out, file->code, open_files, seen);
        open_files.pop_back();
        if (file->once) out += "#endif\n";
    }
}

std::string Sources::with_includes(std::string_view text) const {
    std::string out;
    std::vector<const File*> open_files;
    std::set<const File*> seen;
    append(out, text, open_files, seen);
    return out;
}

std::vector<std::string> Sources::switches() const {
    std::vector<std::string> tested;
    std::set<std::string> known{"def", "ndef", "defined"};
    for (const std::string_view name : {"define", "if", "elif"}) {
        for (const File& file : files_) {
            for (std::string_view rest = file.code; !rest.empty();) {
                for (const Token& token : tokens_of(directive(take_line(rest), name).value_or(""))) {
                    const bool reserved = token.text.starts_with("__") || token.text.starts_with("GL_");
                    if (token.is_name() && !reserved && known.insert(token.text).second && name != "define")
                        tested.push_back(token.text);
                    if (name == "define") break;
                }
            }
        }
    }
    return tested;
}

std::string Sources::with_names(std::string text) const {
    for (const File& file : files_) {
        const std::string name = to_utf8(file.path);
        for (auto at = text.find(file.alias); at != std::string::npos;
             at = text.find(file.alias, at + name.size())) {
            text.replace(at, file.alias.size(), name);
        }
    }
    return text;
}

std::string_view Sources::written_line(std::string_view alias, int line) const {
    const auto file = std::ranges::find(files_, alias, &File::alias);
    if (file == files_.end() || line < 1) return {};
    const std::vector<std::size_t>& starts = file->line_starts;
    if (static_cast<std::size_t>(line) > starts.size()) return {};
    std::string_view rest =
        std::string_view(file->written).substr(starts[static_cast<std::size_t>(line) - 1]);
    return take_line(rest);
}

std::string Sources::message(std::string_view alias, int line, std::size_t offset,
                             std::string_view cause) const {
    constexpr std::size_t widest = 100;  // On each side of the mark.
    const std::string_view text = written_line(alias, line);
    const auto starts_letter = [](char c) { return (c & 0xC0) != 0x80; };
    const auto whole_letter = [&](std::size_t at) {
        while (at < text.size() && !starts_letter(text[at])) ++at;
        return at;
    };
    const std::size_t column =
        static_cast<std::size_t>(std::ranges::count_if(text.substr(0, offset), starts_letter)) + 1;
    std::string head = fmt::format("{}:{}:{}: {}", with_names(std::string(alias)), line, column, cause);
    if (trimmed(text).empty()) return head;
    const std::size_t first = std::min(
        whole_letter(std::max(text.find_first_not_of(" \t"), offset - std::min(offset, widest))), offset);
    std::string shown(text.substr(first, whole_letter(offset + widest) - first));
    std::ranges::replace_if(
        shown, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    const auto before = std::ranges::count_if(text.substr(first, offset - first), starts_letter);
    return fmt::format("{}\n    {}\n    {:>{}}", head, shown, '^', before + 1);
}

void Sources::fail(std::string_view alias, int line, std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", with_names(std::string(alias)), line, cause));
}

}  // namespace gt::compile
