#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "unreal/package/cursor.hpp"

namespace gt::unreal {

/// A file that is read in pieces, since most of a mesh or a texture is of no use here.
struct PackageFile {
    std::string name;
    std::int64_t size = 0;
    std::function<Bytes(std::int64_t offset, std::int64_t size)> read;  // Asked only for what is inside.
};

struct Export {
    std::string name;
    std::string class_name;
    int outer = 0;  // An object index: 0 is none, k > 0 is export k - 1, k < 0 is import -k - 1.
    std::int64_t offset = 0, size = 0;
};

/// The tables of an editor package. The layout follows UAssetAPI and CUE4Parse, and was checked against files
/// from 4.19 to 5.7.
class Package {
public:
    /// Throws InputError if the file is no editor package, and Damage.
    explicit Package(PackageFile file);

    /// Throws InputError unless properties of this version can be read. The tables of older ones can.
    void require_known_version() const;

    /// Throws Damage if the file does not end as a package does.
    void require_whole() const;

    std::string name(Cursor& in) const;

    /// Whether the next eight bytes are the name that ends a list of tags.
    bool is_none(Cursor in) const;

    /// "/Game/A/B.B" for an import, its name for an export, empty for none.
    std::string object_path(int object) const;

    Bytes data_of(const Export& object) const;

    int ue4 = 0, ue5 = 0;  // Format versions.
    int engine_major = 0, engine_minor = 0;
    std::string own_path;
    std::vector<Export> exports;

private:
    struct Import {
        std::string name;
        int outer = 0;
    };
    struct Table {
        std::int64_t count = 0, offset = 0;
    };

    void read_summary(Cursor& in);
    void read_engine(Cursor& in);
    void read_tables();
    Bytes table_bytes(Table table, std::int64_t entry_bytes) const;
    const Import& import_at(int object) const;

    PackageFile file_;
    Table name_table_, export_table_, import_table_;
    std::vector<std::string> names_;
    std::vector<Import> imports_;
};

}  // namespace gt::unreal
