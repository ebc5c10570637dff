#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "unreal/writer/draft.hpp"

namespace gt::test {
namespace {

constexpr std::uint32_t package_mark = 0x9E2A83C1;

template <class T>
void put(Bytes& out, T value) {
    out.resize(out.size() + sizeof value);
    std::memcpy(&out[out.size() - sizeof value], &value, sizeof value);
}

void put_count(Bytes& out, std::size_t count) { put(out, static_cast<std::int32_t>(count)); }
void put_zeros(Bytes& out, int count) { out.resize(out.size() + count); }
void put_bytes(Bytes& out, const Bytes& more) { out.insert(out.end(), more.begin(), more.end()); }

/// Anything but ASCII is UTF-16.
void put_string(Bytes& out, const std::string& text) {
    const Bytes utf8(text.begin(), text.end());
    if (std::ranges::all_of(utf8, [](std::uint8_t c) { return c < 128; })) {
        put_count(out, text.size() + 1);
        put_bytes(out, utf8);
        out.push_back(0);
        return;
    }
    std::vector<int> units;
    for (std::size_t at = 0; at < utf8.size();) {
        utf8proc_int32_t code = 0;
        at += utf8proc_iterate(&utf8[at], -1, &code);
        if (code >= 0x10000) units.push_back(0xD800 + ((code - 0x10000) >> 10));
        units.push_back(code >= 0x10000 ? 0xDC00 + (code & 0x3FF) : code);
    }
    units.push_back(0);
    put(out, -static_cast<std::int32_t>(units.size()));
    for (const int unit : units) put(out, static_cast<std::uint16_t>(unit));
}

/// Flat keys, nested again: a value, a struct or an array.
struct Property {
    std::string name;
    std::optional<Field> value;
    std::vector<Property> members, elements;

    Property& at(std::string_view key) {
        if (key.empty()) return *this;
        if (key[0] == '[') {
            const std::size_t index = std::stoul(std::string(key.substr(1)));
            if (elements.size() <= index) elements.resize(index + 1, {name, Out{}});
            const std::string_view rest = key.substr(key.find(']') + 1);
            if (!rest.empty()) elements[index].value.reset();
            return elements[index].at(rest);
        }
        if (key[0] == '.') key.remove_prefix(1);
        const std::string head(key.substr(0, key.find_first_of(".[")));
        const auto found = std::ranges::find(members, head, &Property::name);
        return (found == members.end() ? members.emplace_back(Property{head}) : *found)
            .at(key.substr(head.size()));
    }
};

/// A property's type and, for a struct or an enumerator, that one's name.
struct TagType {
    std::string kind, detail;
};

class PackageWriter {
public:
    explicit PackageWriter(Engine engine) : engine_(engine) {
        constexpr std::array<int, 8> formats{1004, 1008, 1009, 1009, 1012, 1013, 1017, 1018};
        ue5_ = engine.major == 5 ? formats.at(engine.minor) : 0;
        ue4_ = ue5_ != 0 || engine.minor >= 26 ? 522
               : engine.minor >= 24            ? 518
               : engine.minor >= 21            ? 517
                                               : 516;
    }

    Bytes write(const Draft& draft);

private:
    struct Object {
        int type = 0, outer = 0;
        std::string name;
        Bytes data;
    };

    void put_name(Bytes& out, const std::string& name);
    int import_object(const std::string& path);
    void add_export(const std::string& type, const std::string& name, const Fields& fields);
    TagType type_of(const Property& property) const;
    void put_tag(Bytes& out, const Property& property, const TagType& type, std::size_t size, int index);
    void put_members(Bytes& out, const Property& owner);
    void put_value(Bytes& out, const Property& property, const std::string& label);
    void put_wire(Bytes& out, const Out& wire, const std::string& label);
    Bytes summary(const std::string& path, std::array<std::size_t, 3> offsets) const;
    Bytes assemble(const std::string& path);

    Engine engine_;
    int ue4_ = 0, ue5_ = 0;
    std::string owner_;  // The class of the object being written.
    std::vector<std::string> names_;
    std::vector<Object> imports_, exports_;
};

void PackageWriter::put_name(Bytes& out, const std::string& name) {
    const std::size_t cut = name.find_last_not_of("0123456789");
    const std::string digits = name.substr(cut + 1);
    const bool numbered = cut != std::string::npos && name[cut] == '_' && !digits.empty() &&
                          digits.size() < 9 && (digits == "0" || digits[0] != '0');
    const std::string stem = numbered ? name.substr(0, cut) : name;
    const auto found = std::ranges::find(names_, stem);
    put_count(out, found - names_.begin());
    if (found == names_.end()) names_.push_back(stem);
    put(out, numbered ? std::stoi(digits) + 1 : 0);
}

/// "#3" is the fourth export.
int PackageWriter::import_object(const std::string& path) {
    if (path.empty()) return 0;
    if (path[0] == '#') return std::stoi(path.substr(1)) + 1;
    const std::size_t dot = path.rfind('.');
    const Object wanted{0, dot == std::string::npos ? 0 : import_object(path.substr(0, dot)),
                        path.substr(dot + 1)};
    const auto found = std::ranges::find_if(imports_, [&](const Object& known) {
        return known.outer == wanted.outer && known.name == wanted.name;
    });
    const auto index = static_cast<int>(found - imports_.begin());
    if (found == imports_.end()) imports_.push_back(wanted);
    return -index - 1;
}

TagType PackageWriter::type_of(const Property& property) const {
    const std::string& name = property.name;
    if (!property.elements.empty()) return {"ArrayProperty"};
    if (!property.value) return {"StructProperty", name};
    const Field& value = *property.value;
    if (std::holds_alternative<bool>(value)) return {"BoolProperty"};
    if (std::holds_alternative<int>(value)) return {"IntProperty"};
    if (std::holds_alternative<double>(value)) return {"FloatProperty"};
    if (std::holds_alternative<unreal::Vector>(value)) return {"StructProperty", "LinearColor"};
    if (std::holds_alternative<unreal::Reference>(value) || name == "Declaration") return {"ObjectProperty"};
    if (std::holds_alternative<Out>(value)) {
        const bool is_result = owner_ == "Material" || owner_ == "MaterialEditorOnlyData";
        return {"StructProperty", name == "MaterialAttributes"            ? "MaterialAttributesInput"
                                  : !is_result                            ? "ExpressionInput"
                                  : name.ends_with("Color")               ? "ColorMaterialInput"
                                  : name == "Normal" || name == "Tangent" ? "VectorMaterialInput"
                                                                          : "ScalarMaterialInput"};
    }
    if (name.ends_with("Id") || name.ends_with("Types")) return {"StructProperty", "Guid"};
    if (name == "Code" || name == "Text" || name.starts_with("Desc")) return {"StrProperty"};
    if (name.ends_with("Type") || name.ends_with("Mode") || name.starts_with("Address") ||
        name == "CompressionSettings")
        return {"ByteProperty", "E" + name};
    return {"NameProperty"};
}

void PackageWriter::put_tag(Bytes& out, const Property& property, const TagType& type, std::size_t size,
                            int index) {
    const bool is_array = type.kind == "ArrayProperty";
    const TagType inner = is_array ? type_of(property.elements[0]) : type;
    const bool is_true = type.kind == "BoolProperty" && std::get<bool>(property.value.value_or(false));
    put_name(out, property.name);
    if (ue5_ >= 1012) {
        std::vector<std::string> chain{inner.kind};
        if (is_array) chain.insert(chain.begin(), type.kind);
        if (!inner.detail.empty()) chain.insert(chain.end(), {inner.detail, "/Script/Engine"});
        for (const std::string& name : chain) {
            put_name(out, name);
            put(out, &name == &chain.back() ? 0 : 1);
        }
        put_count(out, size);
        out.push_back((index != 0 ? 0x1 : 0) | (is_true ? 0x10 : 0));
        if (index != 0) put(out, index);
        return;
    }
    put_name(out, type.kind);
    put_count(out, size);
    put(out, index);
    if (is_array || !type.detail.empty()) put_name(out, is_array ? inner.kind : type.detail);
    if (type.kind == "StructProperty") put_zeros(out, 16);
    if (type.kind == "BoolProperty") out.push_back(is_true ? 1 : 0);
    out.push_back(0);
}

void PackageWriter::put_members(Bytes& out, const Property& owner) {
    // A call keeps an input's name inside its wire.
    const auto label = std::ranges::find(owner.members, "InputLabel", &Property::name);
    const auto put_one = [&](const Property& property, int index) {
        Bytes value;
        put_value(value, property,
                  label == owner.members.end() ? "None" : std::get<std::string>(label->value.value_or("")));
        put_tag(out, property, type_of(property), value.size(), index);
        put_bytes(out, value);
    };
    for (const Property& member : owner.members) {
        if (member.name == "Inputs" && owner_.ends_with("Switch")) {  // An array of fixed length.
            for (int i = 0; const Property& each : member.elements) put_one(each, i++);
        } else if (member.name != "InputLabel") {
            put_one(member, 0);
        }
    }
    put_name(out, "None");
}

void PackageWriter::put_wire(Bytes& out, const Out& wire, const std::string& label) {
    put(out, wire.node < 0 ? 0 : wire.node + 2);  // The asset is the first export.
    put(out, wire.output);
    put_name(out, label);
    put(out, wire.mask.empty() ? 0 : 1);
    for (const char channel : {'r', 'g', 'b', 'a'})
        put(out, wire.mask.find(channel) == std::string::npos ? 0 : 1);
}

void PackageWriter::put_value(Bytes& out, const Property& property, const std::string& label) {
    const TagType type = type_of(property);
    if (type.kind == "ArrayProperty") {
        put_count(out, property.elements.size());
        Bytes values;
        for (const Property& each : property.elements) put_value(values, each, label);
        if (const TagType inner = type_of(property.elements[0]);
            ue5_ < 1012 && inner.kind == "StructProperty")
            put_tag(out, property, inner, values.size(), 0);
        put_bytes(out, values);
    } else if (!property.value) {
        put_members(out, property);
    } else if (const auto* whole = std::get_if<int>(&*property.value)) {
        put(out, *whole);
    } else if (const auto* number = std::get_if<double>(&*property.value)) {
        put(out, static_cast<float>(*number));
    } else if (const auto* vector = std::get_if<unreal::Vector>(&*property.value)) {
        for (const double component : *vector) put(out, static_cast<float>(component));
    } else if (const auto* other = std::get_if<unreal::Reference>(&*property.value)) {
        put(out, import_object(other->path));
    } else if (const auto* wire = std::get_if<Out>(&*property.value)) {
        if (type.kind == "ObjectProperty") return put(out, wire->node + 2);
        put_wire(out, *wire, label);
        if (type.detail.ends_with("MaterialInput"))
            put_zeros(out, type.detail == "VectorMaterialInput" ? 16 : 8);
    } else if (const auto* text = std::get_if<std::string>(&*property.value)) {
        if (type.detail != "Guid")
            return type.kind == "StrProperty" ? put_string(out, *text) : put_name(out, *text);
        for (int at = 0; at < 32; at += 8)
            put(out, static_cast<std::uint32_t>(std::stoul(text->substr(at, 8), nullptr, 16)));
    }
}

void PackageWriter::add_export(const std::string& type, const std::string& name, const Fields& fields) {
    owner_ = type;
    Property root;
    for (const auto& [key, value] : fields)
        if (key != "Target") root.at(key).value = value;
    Object object{import_object("/Script/Engine." + type), exports_.empty() ? 0 : 1, name};
    if (ue5_ >= 1011) object.data.push_back(0);
    put_members(object.data, root);
    put(object.data, 0);
    if (fields.contains("Target"))
        put(object.data, import_object(std::get<unreal::Reference>(fields.at("Target")).path));
    exports_.push_back(std::move(object));
}

/// Each node stands a column to the left of those that it feeds.
std::vector<std::array<int, 2>> positions_of(const Draft& draft) {
    std::vector<int> columns(draft.nodes.size(), 1);
    for (std::size_t i = draft.nodes.size(); i-- > 0;) {
        for (const auto& [key, value] : draft.nodes[i].fields)
            if (const auto* wire = std::get_if<Out>(&value); wire && wire->node >= 0)
                columns.at(wire->node) = std::max(columns.at(wire->node), columns[i] + 1);
    }
    std::map<int, int> rows;
    std::vector<std::array<int, 2>> positions;
    positions.reserve(columns.size());
    for (const int column : columns) positions.push_back({-288 * column, 208 * rows[column]++});
    return positions;
}

Bytes PackageWriter::write(const Draft& draft) {
    // From 5.1 a material's pins are in an object of their own, and in 5.1 an instance's switches too.
    Fields own;
    Fields editor;
    for (const auto& [key, value] : draft.fields) {
        const std::string switches = "StaticParameters.";
        if (key.starts_with(switches) && ue5_ > 1008) {
            own["StaticParametersRuntime." + key.substr(switches.size())] = value;
        } else {
            const bool moved =
                ue5_ >= 1008 && (std::holds_alternative<Out>(value) || key.starts_with(switches));
            (moved ? editor : own)[key] = value;
        }
    }
    if (!editor.empty())
        own["EditorOnlyData"] = unreal::Reference{"#" + std::to_string(draft.nodes.size() + 1)};
    const std::string name = unreal::asset_name(draft.path);
    add_export(draft.class_name, name, own);
    const auto positions = positions_of(draft);
    for (std::size_t i = 0; i < draft.nodes.size(); ++i) {
        Fields fields = draft.nodes[i].fields;
        fields.emplace("MaterialExpressionEditorX", positions[i][0]);
        fields.emplace("MaterialExpressionEditorY", positions[i][1]);
        add_export("MaterialExpression" + draft.nodes[i].type, draft.nodes[i].name, fields);
    }
    if (!editor.empty()) {
        add_export(
            draft.class_name == "Material" ? "MaterialEditorOnlyData" : "MaterialInstanceEditorOnlyData",
            name + "EditorOnlyData", editor);
    }
    return assemble(draft.path);
}

/// `offsets` are those of the names, the imports and the exports.
Bytes PackageWriter::summary(const std::string& path, std::array<std::size_t, 3> offsets) const {
    Bytes out;
    put(out, package_mark);
    put(out, ue5_ >= 1016 ? -9 : ue5_ != 0 ? -8 : -7);
    put(out, 864);
    put(out, ue4_);
    if (ue5_ != 0) put(out, ue5_);
    put_zeros(out, 4 + (ue5_ >= 1016 ? 24 : 4) + 4);
    put_string(out, ue5_ >= 1008 ? path : "None");
    put(out, 0);  // Flags.
    put_count(out, names_.size());
    put_count(out, offsets[0]);
    put_zeros(out, (ue5_ >= 1008 ? 8 : 0) + 4 + 8);
    for (const std::size_t field : {exports_.size(), offsets[2], imports_.size(), offsets[1]})
        put_count(out, field);
    put_zeros(out, (ue5_ >= 1015 ? 16 : 0) + (ue5_ >= 1014 ? 4 : 0) + 20 + (ue5_ >= 1018 ? 8 : 0) +
                       (ue5_ < 1016 ? 16 : 0) + (ue4_ >= 518 ? 16 : 0) + (ue4_ == 518 ? 16 : 0) + 4);
    for (const int part : {engine_.major, engine_.minor, 0}) put(out, static_cast<std::uint16_t>(part));
    return out;
}

Bytes PackageWriter::assemble(const std::string& path) {
    Bytes imports;
    for (const Object& object : imports_) {
        put_name(imports, "/Script/CoreUObject");
        put_name(imports, object.outer == 0 ? "Package" : "Object");
        put(imports, object.outer);
        put_name(imports, object.name);
        if (ue4_ >= 520) put_name(imports, "None");
        if (ue5_ >= 1003) put(imports, 0);
    }
    const auto export_table = [&](std::size_t offset) {
        Bytes table;
        for (const Object& object : exports_) {
            for (const int field : {object.type, 0, 0, object.outer}) put(table, field);
            put_name(table, object.name);
            put(table, 0);
            put<std::uint64_t>(table, object.data.size());
            put<std::uint64_t>(table, offset);
            put_zeros(table, 44 + (ue5_ < 1005 ? 16 : 0) + (ue5_ >= 1003 ? 4 : 0) + (ue5_ >= 1006 ? 4 : 0) +
                                 (ue5_ >= 1010 ? 16 : 0));
            offset += object.data.size();
        }
        return table;
    };
    const std::size_t exports_size = export_table(0).size();  // This also completes the names.
    Bytes names;
    for (const std::string& name : names_) {
        put_string(names, name);
        put(names, 0);
    }
    const std::size_t start = summary(path, {}).size();
    Bytes out = summary(path, {start, start + names.size(), start + names.size() + imports.size()});
    put_bytes(out, names);
    put_bytes(out, imports);
    put_bytes(out, export_table(out.size() + exports_size));
    for (const Object& object : exports_) put_bytes(out, object.data);
    put(out, package_mark);
    return out;
}

}  // namespace

Bytes Draft::bytes(Engine engine) const { return PackageWriter(engine).write(*this); }

}  // namespace gt::test
