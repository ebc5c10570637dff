#include "unreal/package/object.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "core/limits.hpp"

namespace gt::unreal {
namespace {

/// What the editor derives or keeps for itself. It changes between saves of the same graph.
bool is_bookkeeping(std::string_view name) {
    static const std::set<std::string_view> names{"AssetImportData",
                                                  "AssetUserData",
                                                  "CachedExpressionData",
                                                  "CachedLayerParameters",
                                                  "CachedReferencedTextures",
                                                  "CachedQualityLevelsUsed",
                                                  "CombinedInputTypes",
                                                  "CombinedOutputTypes",
                                                  "DeclarationGuid",
                                                  "DependentFunctionExpressionCandidates",
                                                  "EditorComments",
                                                  "EditorMaterial",
                                                  "EditorPitch",
                                                  "EditorYaw",
                                                  "ExpressionCollection",
                                                  "ExpressionExecBegin",
                                                  "ExpressionExecEnd",
                                                  "ExpressionGUID",
                                                  "ExpressionGuid",
                                                  "ExpressionTextureReferences",
                                                  "Expressions",
                                                  "Function",
                                                  "FunctionEditorComments",
                                                  "FunctionExpressions",
                                                  "GraphNode",
                                                  "LightingGuid",
                                                  "Material",
                                                  "MaterialExpressionGuid",
                                                  "MaterialFunctionInfos",
                                                  "MaterialParameterCollectionInfos",
                                                  "MenuCategories",
                                                  "NaniteOverrideMaterial",
                                                  "NodeColor",
                                                  "Outputs",
                                                  "ParameterGroupData",
                                                  "ParameterStateId",
                                                  "PreviewMaterial",
                                                  "PreviewMesh",
                                                  "ReferencedDefaultTextures",
                                                  "ReferencedTextureGuids",
                                                  "StateId",
                                                  "SubgraphExpression",
                                                  "TextureStreamingData",
                                                  "TextureStreamingDataVersion",
                                                  "ThumbnailInfo",
                                                  "VariableGuid",
                                                  "bCanMaskedBeAssumedOpaque",
                                                  "bCollapsed",
                                                  "bCommentBubbleVisible",
                                                  "bHidePreviewWindow",
                                                  "bHasStaticPermutationResource",
                                                  "bIncludedInBaseGame",
                                                  "bIsParameterExpression",
                                                  "bLastPreviewed",
                                                  "bNeedToUpdatePreview",
                                                  "bRealtimePreview",
                                                  "bShowMaskColorsOnPin",
                                                  "bShowOutputNameOnPin"};
    return names.contains(name);
}

template <class Component>
Vector read_components(Cursor& in, int count) {
    Vector v{};
    for (int i = 0; i < count; ++i) v[i] = in.read<Component>();
    return v;
}

Vector read_byte_colour(Cursor& in) {
    const Vector bgra = read_components<std::uint8_t>(in, 4);
    return {bgra[2] / 255, bgra[1] / 255, bgra[0] / 255, bgra[3] / 255};
}

std::optional<Vector> read_vector(Cursor& in, std::string_view structure, bool doubles) {
    const auto real = [&](int count) {
        return doubles ? read_components<double>(in, count) : read_components<float>(in, count);
    };
    if (structure == "LinearColor" || structure == "Vector4f") return read_components<float>(in, 4);
    if (structure == "Vector3f") return read_components<float>(in, 3);
    if (structure == "Vector2f") return read_components<float>(in, 2);
    if (structure == "Vector4") return real(4);
    if (structure == "Vector" || structure == "Rotator") return real(3);
    if (structure == "Vector2D") return real(2);
    if (structure == "IntPoint") return read_components<std::int32_t>(in, 2);
    if (structure == "Color") return read_byte_colour(in);
    return std::nullopt;
}

bool is_wire(std::string_view structure) {
    return structure == "ExpressionInput" || structure == "MaterialAttributesInput" ||
           (structure.ends_with("MaterialInput") && structure != "PhysicalMaterialInput");
}

}  // namespace

Object ObjectReader::read(const Export& source) {
    const Bytes bytes = package_.data_of(source);
    Cursor in(bytes);
    try {
        if (package_.ue5 >= 1011 && (in.read<std::uint8_t>() & 2) != 0) in.skip(1);
        read_tags(in, "", 0);
        if (source.class_name == "ObjectRedirector") {
            in.skip(4);
            object_.redirection = package_.object_path(in.i32());
        }
    } catch (const Damage& damage) {
        throw Damage(fmt::format("in {}, {}", source.name, damage.what()));
    }
    return std::exchange(object_, {});
}

void ObjectReader::read_tags(Cursor& in, const std::string& prefix, int depth) {
    if (depth > limits::nesting)
        throw Damage(fmt::format("properties nest more than {} deep", limits::nesting));
    for (;;) {
        Tag tag{.name = package_.name(in)};
        if (tag.name == "None") return;
        package_.ue5 >= 1012 ? read_new_tag(in, tag) : read_old_tag(in, tag);
        Cursor value(in.take(tag.size));
        if (is_bookkeeping(tag.name)) continue;
        // Only its index tells that a property is one of a fixed array, so the first is known by name.
        const bool is_element = tag.index != 0 || (tag.type.name == "StructProperty" &&
                                                   (tag.name == "Inputs" || tag.name == "CustomizedUVs"));
        const std::string key = prefix + (is_element ? element(tag.name, tag.index) : tag.name);
        if (tag.type.name == "BoolProperty") {
            set(key, tag.flag);
        } else if (tag.type.name == "ByteProperty" && tag.size == 1) {
            set(key, static_cast<double>(value.read<std::uint8_t>()));
        } else {
            read_value(value, key, tag.type, depth);
        }
    }
}

void ObjectReader::read_old_tag(Cursor& in, Tag& tag) const {
    const std::string& type = tag.type.name = package_.name(in);
    tag.size = in.i32();
    tag.index = in.i32();
    if (type == "StructProperty") {
        tag.type.structure = package_.name(in);
        in.skip(16);
    } else if (type == "BoolProperty") {
        tag.flag = in.read<std::uint8_t>() != 0;
    } else if (type == "MapProperty") {
        in.skip(16);
    } else if (type == "ByteProperty" || type == "EnumProperty" || type == "ArrayProperty" ||
               type == "SetProperty" || type == "OptionalProperty") {
        tag.type.inner = package_.name(in);
    }
    if (in.read<std::uint8_t>() != 0) in.skip(16);
}

void ObjectReader::read_new_tag(Cursor& in, Tag& tag) const {
    // A tree in prefix order, as in ArrayProperty(StructProperty(ExpressionInput(/Script/Engine))).
    std::array<std::string, 3> first;
    for (std::int64_t open = 1, i = 0; open > 0; --open, ++i) {
        std::string name = package_.name(in);
        if (i < 3) first[i] = std::move(name);
        open += in.count(12);
    }
    tag.type = {first[0], first[1], first[0] == "ArrayProperty" ? first[2] : first[1]};
    tag.size = in.i32();
    const auto flags = in.read<std::uint8_t>();
    if ((flags & 0x1) != 0) tag.index = in.i32();
    if ((flags & 0x2) != 0) in.skip(16);
    if ((flags & 0x4) != 0 && (in.read<std::uint8_t>() & 0x2) != 0) in.skip(5);
    tag.flag = (flags & 0x10) != 0;
}

bool ObjectReader::read_value(Cursor& in, const std::string& key, const Type& type, int depth) {
    if (type.name == "FloatProperty") {
        set(key, static_cast<double>(in.read<float>()));
    } else if (type.name == "DoubleProperty") {
        set(key, in.read<double>());
    } else if (type.name == "IntProperty") {
        set(key, static_cast<double>(in.i32()));
    } else if (type.name == "UInt32Property") {
        set(key, static_cast<double>(in.read<std::uint32_t>()));
    } else if (type.name == "NameProperty") {
        set(key, package_.name(in));
    } else if (type.name == "StrProperty") {
        set(key, in.string());
    } else if (type.name == "EnumProperty" || type.name == "ByteProperty") {
        const std::string name = package_.name(in);
        set(key, name.substr(name.find_last_of(':') + 1));
    } else if (type.name == "ObjectProperty") {
        const int object = in.i32();
        set(key, Reference{package_.object_path(object)});
        if (object > 0) object_.exports[key] = object - 1;
    } else if (type.name == "ArrayProperty") {
        read_array(in, key, type, depth);
    } else {
        return type.name == "StructProperty" && read_struct(in, key, type.structure, depth);
    }
    return true;
}

void ObjectReader::read_array(Cursor& in, const std::string& key, const Type& type, int depth) {
    const int count = in.count(1);
    Type each{.name = type.inner, .structure = type.structure};
    // Bytes may be numbers or enumerators, and no graph needs them.
    if (each.name == "ByteProperty" || each.name == "ArrayProperty") return;
    if (each.name == "StructProperty" && package_.ue5 < 1012 && count > 0) {
        Tag tag{.name = package_.name(in)};
        read_old_tag(in, tag);
        each.structure = tag.type.structure;
    }
    int read = 0;
    while (read < count && read_value(in, element(key, read), each, depth)) {
        ++read;
        set(key, Length{read});
    }
}

bool ObjectReader::read_struct(Cursor& in, const std::string& key, const std::string& structure, int depth) {
    if (is_wire(structure)) {
        read_wire(in, key, structure);
    } else if (structure == "Guid") {
        const auto words = in.read<std::array<std::uint32_t, 4>>();
        set(key, fmt::format("{:08X}{:08X}{:08X}{:08X}", words[0], words[1], words[2], words[3]));
    } else if (const auto vector = read_vector(in, structure, package_.ue5 >= 1004)) {
        set(key, *vector);
    } else if (ends_with_none(in)) {
        try {
            read_tags(in, key + ".", depth + 1);
        } catch (const Damage&) {
            // A few structs mix tags with a binary form. None of them is a parameter or in an array.
            if (depth > 0 || key.ends_with(']') || key.find("Parameter") != std::string::npos || budget_ < 0)
                throw;
        }
    } else {
        return false;
    }
    return true;
}

/// Most structs are tags. Those with a binary form of their own do not end as tags do.
bool ObjectReader::ends_with_none(const Cursor& in) const {
    return in.rest().size() >= 8 && package_.is_none(Cursor(in.rest().last(8)));
}

void ObjectReader::read_wire(Cursor& in, const std::string& key, const std::string& structure) {
    if (std::ssize(object_.pins) == limit::pins)
        throw Damage(fmt::format("there are over {} pins", limit::pins));
    Pin& pin = object_.pins.emplace_back(Pin{.name = key});
    const int source = in.i32();
    if (source > std::ssize(package_.exports)) throw Damage(fmt::format("{} is wired to no object", key));
    pin.wire.node = source > 0 ? source - 1 : -1;
    pin.wire.output = in.i32();
    if (source > 0 && (pin.wire.output < 0 || pin.wire.output >= limit::pins))
        pin.wire.output = 0;  // Old files have -1.
    if (std::string label = package_.name(in); label != "None") pin.label = std::move(label);
    const bool masked = in.i32() != 0;
    for (const char channel : {'r', 'g', 'b', 'a'})
        if (in.i32() != 0 && masked) pin.wire.mask += channel;
    if (pin.wire.node < 0) pin.wire = {};
    spend(std::ssize(key) + std::ssize(pin.label));

    if (!structure.ends_with("MaterialInput") || in.rest().size() < 8 || in.i32() == 0) return;
    const auto floats = static_cast<int>(std::min<std::size_t>(in.rest().size() / 4, 4));
    if (structure == "ScalarMaterialInput") {
        set(key + ".Constant", static_cast<double>(in.read<float>()));
    } else if (structure == "ColorMaterialInput" && floats == 1) {
        set(key + ".Constant", read_byte_colour(in));
    } else if (floats > 1) {
        set(key + ".Constant", read_components<float>(in, floats));
    }
}

void ObjectReader::spend(std::int64_t text_bytes) {
    budget_ -= text_bytes + 128;
    if (budget_ < 0)
        throw Damage(fmt::format("the properties take over {} MiB", limit::property_bytes >> 20));
}

void ObjectReader::set(const std::string& key, Value value) {
    const auto* text = std::get_if<std::string>(&value);
    if (const auto* other = std::get_if<Reference>(&value)) text = &other->path;
    spend(std::ssize(key) + (text ? std::ssize(*text) : 0));
    object_.properties.values.insert_or_assign(key, std::move(value));
}

}  // namespace gt::unreal
