#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "unreal/graph.hpp"
#include "unreal/limits.hpp"
#include "unreal/package/package.hpp"

namespace gt::unreal {

/// An export's tagged properties.
struct Object {
    Properties properties;
    std::vector<Pin> pins;  // A wire's node is still an index into the package's exports.
    std::map<std::string, int, std::less<>> exports;  // The properties that name an export, and its index.
    std::string redirection;                          // An ObjectRedirector's target.
};

class ObjectReader {
public:
    explicit ObjectReader(const Package& package) : package_(package) {}

    /// Passes over the editor's bookkeeping, and types that no graph needs. Throws Damage.
    Object read(const Export& source);

private:
    struct Type {
        std::string name;   // "StructProperty"
        std::string inner;  // An array's element type.
        std::string structure;
    };
    struct Tag {
        std::string name;
        Type type;
        int size = 0, index = 0;
        bool flag = false;
    };

    void read_tags(Cursor& in, const std::string& prefix, int depth);
    void read_old_tag(Cursor& in, Tag& tag) const;
    void read_new_tag(Cursor& in, Tag& tag) const;
    bool read_value(Cursor& in, const std::string& key, const Type& type, int depth);
    void read_array(Cursor& in, const std::string& key, const Type& type, int depth);
    bool read_struct(Cursor& in, const std::string& key, const std::string& structure, int depth);
    void read_wire(Cursor& in, const std::string& key, const std::string& structure);
    bool ends_with_none(const Cursor& in) const;
    void spend(std::int64_t text_bytes);
    void set(const std::string& key, Value value);

    const Package& package_;
    Object object_;
    std::int64_t budget_ = limit::property_bytes;
};

}  // namespace gt::unreal
