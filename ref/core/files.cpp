#include "core/files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <mutex>
#include <random>

#include <algorithm>
#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/output_guard.hpp"
#include "core/text.hpp"
#include "core/typo.hpp"

namespace gt {
namespace {

namespace fs = std::filesystem;

std::recursive_mutex writing;

[[noreturn]] void fail(const fs::path& path, std::string_view action, std::error_code cause) {
    throw InputError(fmt::format("{}: cannot {}: {}", to_utf8(path), action, cause.message()));
}

std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

bool put_bytes(const fs::path& path, std::string_view bytes, std::ios::openmode mode = std::ios::out) {
    std::ofstream out(path, std::ios::binary | mode);
    out.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    out.close();
    return !out.fail();
}

template <class Buffer>
Buffer read_at_most(const fs::path& path, std::int64_t limit) {
    std::error_code error;
    std::error_code ignored;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error == std::errc::no_such_file_or_directory)
        throw InputError(fmt::format("{}: no such file; {}", to_utf8(path), absent_path_advice(path)));
    if (error && fs::is_directory(path, ignored))
        throw InputError(fmt::format("{}: a folder, where a file is needed; name one in it", to_utf8(path)));
    if (error) fail(path, "read", error);
    if (size > static_cast<std::uintmax_t>(limit)) {
        throw InputError(fmt::format("{}: {} bytes; the limit is {} MiB", to_utf8(path), size, limit >> 20));
    }
    Buffer buffer(size, 0);
    std::ifstream in = open_input(path);
    if (!in.read(reinterpret_cast<char*>(buffer.data()), static_cast<std::streamsize>(size))) {
        fail(path, "read", last_error());
    }
    return buffer;
}

}  // namespace

fs::path path_from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string to_utf8(const fs::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::string extension_of(const std::filesystem::path& path) { return lower_case(to_utf8(path.extension())); }

bool has_extension(const std::filesystem::path& path, std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, extension_of(path)) > 0;
}

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
    std::error_code absent;
    return equivalent(a, b, absent);
}

bool is_among(const std::filesystem::path& file, std::span<const std::filesystem::path> files) {
    return std::ranges::any_of(files,
                               [&](const std::filesystem::path& other) { return is_same_file(file, other); });
}

Bytes read_file(const fs::path& path) { return read_at_most<Bytes>(path, limits::file_bytes); }

std::string read_text(const fs::path& path) {
    auto text = read_at_most<std::string>(path, limits::text_bytes);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    if (text.starts_with("version https://git-lfs")) {
        throw InputError(
            fmt::format("{}: a Git LFS pointer, not the file itself; run `git lfs pull`", to_utf8(path)));
    }
    return text;
}

std::ifstream open_input(const fs::path& path) {
    note_input(path);
    return std::ifstream(path, std::ios::binary);
}

bool is_marked(const fs::path& path, std::string_view mark) {
    if (std::error_code absent; !fs::is_regular_file(path, absent)) return false;
    std::string head(512, ' ');
    std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
    return head.find(mark) != std::string::npos;
}

void write_text(const fs::path& path, std::string_view text) {
    refuse_if_input(path);
    std::error_code error = make_output_folder(path.parent_path());
    if (error) fail(path, "create its folder", error);

    // Renaming over a device, a pipe or a link would replace it.
    std::error_code ignored;
    if (fs::is_other(path, ignored)) {
        if (!put_bytes(path, text)) fail(path, "write", last_error());
        return;
    }
    const fs::path target = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path) : path;

    const std::scoped_lock lock(writing);
    const fs::path partial = target.parent_path() / fmt::format(".{:08x}.partial", std::random_device{}());
    try {
        error = put_bytes(partial, text) ? place_output(partial, target) : last_error();
    } catch (const InputError&) {
        fs::remove(partial, ignored);
        throw;
    }
    if (error) {
        fs::remove(partial, ignored);
        fail(path, "write", error);
    }
}

void write_file(const fs::path& path, std::span<const std::uint8_t> bytes) {
    write_text(path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void append_text(const fs::path& path, std::string_view text) {
    refuse_if_input(path);
    const std::scoped_lock lock(writing);
    if (!put_bytes(path, text, std::ios::app)) fail(path, "write", last_error());
}

void remove_output(const fs::path& path) {
    refuse_if_input(path);
    std::error_code error;
    if (fs::is_symlink(path, error)) {
        fs::resize_file(path, 0, error);
    } else {
        fs::remove(path, error);
    }
    if (error) fail(path, "remove", error);
}

void without_interruption(const std::function<void()>& write) {
    const std::scoped_lock lock(writing);
    write();
}

void stop_writing() { writing.lock(); }

}  // namespace gt
