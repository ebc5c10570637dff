#include "unreal/package/package.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "unreal/limits.hpp"

namespace gt::unreal {
namespace {

constexpr std::uint32_t package_tag = 0x9E2A83C1;
constexpr std::uint32_t editor_data_removed = 0x80000000;
constexpr int oldest_ue4 = 516, newest_ue4 = 522, newest_ue5 = 1018;
constexpr std::int64_t summary_bytes = 16384;  // Room for 800 custom versions; 5.7 has about 100.

struct Release {
    int format, major, minor;
};

/// The first release with each format, but for 518, which 4.24 shares with 4.25.
constexpr std::array<Release, 11> releases{{{516, 4, 19},
                                            {517, 4, 21},
                                            {518, 4, 25},
                                            {519, 4, 26},
                                            {1000, 5, 0},
                                            {1005, 5, 1},
                                            {1009, 5, 2},
                                            {1010, 5, 4},
                                            {1013, 5, 5},
                                            {1014, 5, 6},
                                            {1018, 5, 7}}};

[[noreturn]] void refuse_file(const PackageFile& file, std::string_view reason) {
    throw InputError(fmt::format("{}: {}", file.name, reason));
}

[[noreturn]] void refuse_newer(const PackageFile& file) {
    refuse_file(file,
                "saved in a format newer than Unreal 5.7's; 4.19 to 5.7 are read. Use a copy that was "
                "saved by one of those");
}

void require_tag(const PackageFile& file, std::span<const std::uint8_t> start) {
    if (std::string_view(reinterpret_cast<const char*>(start.data()), start.size())
            .starts_with("version https://git-lfs"))
        refuse_file(file, "a Git LFS pointer, not the asset itself; run `git lfs pull`");
    if (Cursor(start).read<std::uint32_t>() != package_tag) {
        refuse_file(file,
                    "not an Unreal editor package; give the .uasset from the project's Content folder, "
                    "not one from a cooked game");
    }
}

}  // namespace

Package::Package(PackageFile file) : file_(std::move(file)) {
    const Bytes start = file_.read(0, std::min(file_.size, summary_bytes));
    require_tag(file_, start);
    Cursor in(start);
    try {
        read_summary(in);
        read_engine(in);
        read_tables();
    } catch (const Damage&) {
        if (ue4 != 0) require_known_version();  // Then the layout is the likelier cause.
        throw;
    }
}

void Package::read_summary(Cursor& in) {
    in.skip(4);
    const int legacy = in.i32();
    if (legacy < -9) refuse_newer(file_);
    if (legacy != -4) in.skip(4);
    ue4 = in.i32();
    if (legacy <= -8) ue5 = in.i32();
    const std::string_view cooked =
        "cooked, so it holds no graph; give the .uasset from the project's Content folder";
    if (ue4 == 0) refuse_file(file_, cooked);
    in.skip(4 + (ue5 >= 1016 ? 24 : 0));
    for (int versions = in.count(20); versions > 0; --versions) {
        in.skip(20);
        if (legacy > -6) in.string();
    }
    if (ue5 < 1016) in.skip(4);
    if (const std::string path = in.string(); path.starts_with('/')) own_path = path;
    if ((in.read<std::uint32_t>() & editor_data_removed) != 0) refuse_file(file_, cooked);
    name_table_ = {in.i32(), in.i32()};
    if (ue5 >= 1008) in.skip(8);
    if (ue4 >= 516) in.string();
    if (ue4 >= 459) in.skip(8);
    export_table_ = {in.i32(), in.i32()};
    import_table_ = {in.i32(), in.i32()};
}

void Package::read_engine(Cursor& in) {
    if (ue4 < oldest_ue4) return;
    in.skip((ue5 >= 1015 ? 16 : 0) + (ue5 >= 1014 ? 4 : 0) + 20 + (ue5 >= 1018 ? 8 : 0) +
            (ue5 < 1016 ? 16 : 0) + (ue4 >= 518 ? 16 : 0) + (ue4 == 518 || ue4 == 519 ? 16 : 0));
    in.skip(std::int64_t{in.count(8)} * 8);
    engine_major = in.read<std::uint16_t>();
    engine_minor = in.read<std::uint16_t>();
    if (engine_major != 0) return;
    for (const Release& release : releases) {  // A build from source says 0.0.
        if (std::max(ue4, ue5) < release.format) break;
        engine_major = release.major;
        engine_minor = release.minor;
    }
}

Bytes Package::table_bytes(Table table, std::int64_t entry_bytes) const {
    if (table.count < 0 || table.count > limit::table_entries || table.offset < 0 ||
        table.offset > file_.size)
        throw Damage(fmt::format("a table of {} entries starts at byte {}", table.count, table.offset));
    return file_.read(table.offset,
                      std::min({table.count * entry_bytes, file_.size - table.offset, limit::table_bytes}));
}

void Package::read_tables() {
    // Names vary in length, and end before the imports begin.
    const std::int64_t gap = import_table_.offset - name_table_.offset;
    const std::int64_t name_bytes =
        gap > 0 && name_table_.count > 0 ? gap / name_table_.count + 1 : 2 * limit::name_length;
    const Bytes names = table_bytes(name_table_, name_bytes);
    for (Cursor in(names); std::ssize(names_) < name_table_.count; in.skip(ue4 >= 504 ? 4 : 0)) {
        names_.push_back(in.string());
        if (std::ssize(names_.back()) > 3 * limit::name_length)
            throw Damage("a name is longer than Unreal allows");
    }

    const int import_tail = (ue4 >= 520 ? 8 : 0) + (ue5 >= 1003 ? 4 : 0);
    const Bytes imports = table_bytes(import_table_, 28 + import_tail);
    std::int64_t unpacked = 0;
    for (Cursor in(imports); std::ssize(imports_) < import_table_.count; in.skip(import_tail)) {
        in.skip(16);
        const int outer = in.i32();
        imports_.push_back({name(in), outer});
        unpacked += std::ssize(imports_.back().name);
        if (unpacked > limit::table_bytes) throw Damage("its imports are too long");
    }

    const int export_tail = 16 + (ue4 >= 365 ? 4 : 0) + (ue4 >= 485 ? 4 : 0) + (ue4 >= 507 ? 20 : 0) +
                            (ue5 < 1005 ? 16 : 0) + (ue5 >= 1003 ? 4 : 0) + (ue5 >= 1006 ? 4 : 0) +
                            (ue5 >= 1010 ? 16 : 0);
    const Bytes table = table_bytes(export_table_, 44 + export_tail);
    for (Cursor in(table); std::ssize(exports) < export_table_.count; in.skip(export_tail)) {
        Export& object = exports.emplace_back();
        if (const int type = in.i32(); type < 0) object.class_name = import_at(type).name;
        in.skip(ue4 >= 508 ? 8 : 4);
        object.outer = in.i32();
        object.name = name(in);
        in.skip(4);
        object.size = ue4 >= 511 ? in.read<std::int64_t>() : in.i32();
        object.offset = ue4 >= 511 ? in.read<std::int64_t>() : in.i32();
        unpacked += std::ssize(object.name) + std::ssize(object.class_name);
        if (unpacked > limit::table_bytes) throw Damage("its exports are too long");
    }
}

void Package::require_known_version() const {
    if (ue4 > newest_ue4 || ue5 > newest_ue5) refuse_newer(file_);
    if (ue4 < oldest_ue4) {
        refuse_file(file_,
                    fmt::format("saved in format {}, before Unreal 4.19; 4.19 to 5.7 are read. Open it in "
                                "one of those and save it again",
                                ue4));
    }
}

void Package::require_whole() const {
    std::int64_t total = 0;
    for (const Export& object : exports) {
        if (object.offset < 0 || object.size < 0 || object.offset > file_.size ||
            object.size > file_.size - object.offset)
            throw Damage(fmt::format("{} reaches past the end of its {} bytes", object.name, file_.size));
        total += object.size;
        if (total > file_.size) throw Damage("its objects overlap");
    }
    const Bytes end = file_.read(file_.size - 4, 4);
    if (Cursor(end).read<std::uint32_t>() != package_tag)
        throw Damage("the mark that ends a package is missing");
}

std::string Package::name(Cursor& in) const {
    const std::int64_t index = in.i32();
    const std::int64_t number = in.i32();
    if (index < 0 || index >= std::ssize(names_))
        throw Damage(fmt::format("name {} is asked for, of {}", index, names_.size()));
    return number > 0 ? fmt::format("{}_{}", names_[index], number - 1) : names_[index];
}

bool Package::is_none(Cursor in) const {
    const int index = in.i32();
    return index >= 0 && index < std::ssize(names_) && names_[index] == "None" && in.i32() == 0;
}

const Package::Import& Package::import_at(int object) const {
    const std::int64_t index = -std::int64_t{object} - 1;
    if (index >= std::ssize(imports_))
        throw Damage(fmt::format("import {} is asked for, of {}", index, imports_.size()));
    return imports_[index];
}

std::string Package::object_path(int object) const {
    if (object > std::ssize(exports))
        throw Damage(fmt::format("export {} is asked for, of {}", object, exports.size()));
    if (object > 0) return exports[object - 1].name;
    std::string path;
    for (int depth = 0; object < 0; ++depth) {
        if (depth == limits::nesting) throw Damage("its imports form a cycle");
        const Import& import = import_at(object);
        path.insert(0, path.empty() ? import.name : import.name + ".");
        object = import.outer;
    }
    return path;
}

Bytes Package::data_of(const Export& object) const {
    return file_.read(object.offset, std::min(object.size, limit::property_bytes));  // Properties come first.
}

}  // namespace gt::unreal
