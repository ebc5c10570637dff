#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "core/files.hpp"
#include "unreal/asset.hpp"

/// Writes packages for tests, which may hold nobody else's files. They have what the reader needs, and not
/// all that Unreal does: do not open them there.
namespace gt::test {

/// An output of a node. As a property's value it is a wire.
struct Out {
    int node = -1;
    int output = 0;
    std::string mask;

    Out at(int index) const { return {node, index, ""}; }
    Out take(std::string channels) const { return {node, output, std::move(channels)}; }
};

/// A string is stored as its key implies: as a GUID, a text, an enumerator or a name.
using Field = std::variant<bool, int, double, std::string, unreal::Vector, unreal::Reference, Out>;

/// By the reader's flat keys: "ConstB", "Layers[0].LayerName".
using Fields = std::map<std::string, Field>;

struct Engine {
    int major = 5, minor = 5;
};

/// An asset being made.
struct Draft {
    struct Expression {
        std::string type, name;
        Fields fields;
    };

    std::string class_name;  // "Material", "MaterialFunction", "RuntimeVirtualTexture", "Texture2D"...
    std::string path;        // "/Game/Rocks/M_Cliff"
    Fields fields;           // The asset's own. A material's pins too; a redirector's "Target".
    std::vector<Expression> nodes;

    /// `type` is without "MaterialExpression". Nodes of a type are numbered from 0.
    Out add(const std::string& type, Fields values = {});

    Out scalar(const std::string& parameter, double value);
    Out input(const std::string& name, const std::string& type = "Vector3");
    void output(const std::string& name, const Out& value);

    /// The call's outputs are in the order in which `function` made them.
    Out call(const Draft& function, const std::map<std::string, Out>& arguments);

    /// Of a function that is not drafted, such as one of Epic's.
    Out call(const std::string& function, const std::map<std::string, Out>& arguments,
             const std::vector<std::string>& outputs = {"Result"});

    /// `base` may be unwired.
    Out set_attributes(const Out& base, const std::map<std::string, Out>& values);

    /// The first attribute is output 1.
    Out get_attributes(const Out& from, const std::vector<std::string>& attributes);

    /// Of an instance. By type: a scalar, a vector, a static switch, or a texture or RVT as `kind` says.
    void override_parameter(const std::string& name, const Field& value, const std::string& kind = "Texture");

    Fields& operator[](const Out& node) { return nodes.at(node.node).fields; }
    unreal::Reference reference() const;

    /// Nodes without a position are set out in columns.
    Bytes bytes(Engine engine = {}) const;

    /// Under `content`, by its path. Returns the file.
    std::filesystem::path save(const std::filesystem::path& content, Engine engine = {}) const;
};

/// "/Game/A/B" gives "/Game/A/B.B".
unreal::Reference reference_to(const std::string& path);

Draft instance_of(const Draft& parent, const std::string& path);

}  // namespace gt::test
