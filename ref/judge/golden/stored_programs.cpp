#include "judge/golden/stored_programs.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>
#include <map>
#include <set>

#include "core/error.hpp"
#include "core/error_message.hpp"
#include "core/hash.hpp"
#include "core/json.hpp"
#include "judge/golden/bare_spirv.hpp"
#include "judge/golden/pass_members.hpp"
#include "judge/golden/scene_hash.hpp"
#include "scene/draw.hpp"

namespace gt {
namespace {

template <class Value>
concept StoredAsIs = std::is_integral_v<Value> || std::is_enum_v<Value> || std::is_same_v<Value, std::string>;

/// A module is written once, and passes give its index. A map is a list of pairs.
class ProgramWriter {
public:
    template <class Value>
    Json write(const Value& value) {
        if constexpr (StoredAsIs<Value>) {
            return value;
        } else if constexpr (PassPart<Value>) {
            Json object = Json::object();
            const auto visit = [&](std::string_view name, const auto& member) {
                object[std::string(name)] = write(member);
            };
            each_member(value, visit);
            return object;
        } else {
            Json list = Json::array();
            for (const auto& item : value) list.push_back(write(item));
            return list;
        }
    }

    /// JSON has no number for infinity or NaN, which an initialiser may hold.
    static Json write(double number) {
        return std::isfinite(number) ? Json(number) : Json(fmt::format("{}", number));
    }

    template <class Key, class Value>
    Json write(const std::pair<Key, Value>& entry) {
        return Json::array({write(entry.first), write(entry.second)});
    }

    template <class Value>
    Json write(const std::optional<Value>& value) {
        return value ? write(*value) : Json();
    }

    Json write(const TexturePtr& texture) {
        const auto [known, is_new] = hashes_.try_emplace(texture);
        if (is_new) known->second = hash_text(texture_hash(texture));
        return known->second;
    }

    Json write(const ShaderModulePtr& module) {
        if (!module) return nullptr;
        const auto [known, is_new] = indices_.try_emplace(module, modules.size());
        if (is_new) {
            modules.push_back(write(*module));
            modules.back()["spirv"] = without_sources(module->spirv);
        }
        return known->second;
    }

    Json modules = Json::array();

private:
    std::map<TexturePtr, std::string> hashes_;
    std::map<ShaderModulePtr, std::size_t> indices_;
};

class ProgramReader {
public:
    ProgramReader(const Json& modules, const ScenePrograms& current) {
        for (const Json& json : modules) {
            auto module = std::make_shared<ShaderModule>();
            read(json, *module);
            json.at("spirv").get_to(module->spirv);
            module->sources.push_back({"the approved shader", ""});
            modules_.push_back(std::move(module));
        }
        std::set<TexturePtr> bound;
        for (const ShaderPasses& passes : current) {
            for (const ShaderPass& pass : passes) {
                for (const auto& [name, binding] : pass.bindings.textures)
                    bound.insert(binding.slices.begin(), binding.slices.end());
            }
        }
        for (const TexturePtr& texture : bound) textures_[hash_text(texture_hash(texture))] = texture;
    }

    /// A member that the file lacks is newer than the file, and keeps its default.
    template <class Value>
    void read(const Json& json, Value& value) {
        if constexpr (StoredAsIs<Value>) {
            json.get_to(value);
        } else if constexpr (PassPart<Value>) {
            const auto visit = [&](std::string_view name, auto& member) {
                if (json.contains(std::string(name))) read(json.at(std::string(name)), member);
            };
            each_member(value, visit);
        } else if constexpr (requires { typename Value::key_type; }) {
            for (const Json& entry : json)
                read(entry.at(1), value[entry.at(0).get<typename Value::key_type>()]);
        } else {
            if constexpr (requires { value.resize(0); }) value.resize(json.size());
            for (std::size_t i = 0; i < value.size(); ++i) read(json.at(i), value[i]);
        }
    }

    static void read(const Json& json, double& number) {
        number = json.is_string() ? std::strtod(json.get_ref<const std::string&>().c_str(), nullptr)
                                  : json.get<double>();
    }

    template <class Value>
    void read(const Json& json, std::optional<Value>& value) {
        if (!json.is_null()) read(json, value.emplace());
    }

    void read(const Json& json, TexturePtr& texture) {
        const auto found = textures_.find(json.get<std::string>());
        texture = found != textures_.end() ? found->second : switched_texture(json.get<std::string>());
        lost_textures = lost_textures || found == textures_.end();
    }

    void read(const Json& json, ShaderModulePtr& module) {
        if (!json.is_null()) module = modules_.at(json.get<std::size_t>());
    }

    bool lost_textures = false;

private:
    /// The texture of this hash, if it is one of the scene's with sRGB decoding switched. Else null.
    TexturePtr switched_texture(const std::string& hash) {
        const bool made = !switched_.empty();
        for (const auto& [own_hash, texture] : textures_) {
            if (made || texture->is_constant() || texture->texels.format == TexelFormat::rgba32f) continue;
            const TexturePtr other = with_other_curve(texture, true);
            switched_[hash_text(texture_hash(other))] = other;
        }
        return switched_.contains(hash) ? switched_.at(hash) : nullptr;
    }

    std::map<std::string, TexturePtr> switched_;
    std::vector<ShaderModulePtr> modules_;
    std::map<std::string, TexturePtr> textures_;
};

/// A pass that was stored with a write mask and no state was drawn with that mask, unless it was the last.
void take_lone_write_masks(const Json& stored, ScenePrograms& programs) {
    for (std::size_t owner = 0; owner < programs.size(); ++owner) {
        for (std::size_t i = 0; i + 1 < programs[owner].size(); ++i) {
            const Json& pass = stored.at(owner).at(i);
            if (pass.contains("write_mask"))
                pass.at("write_mask").get_to(programs[owner][i].state.outputs[0].write_mask);
        }
    }
}

}  // namespace

ScenePrograms programs_of(const Scene& scene) {
    ScenePrograms programs(1);
    for (const Draw& draw : draws_of(scene)) {
        programs.resize(static_cast<std::size_t>(draw.owner) + 2);
        programs.back().assign(draw.passes.begin(), draw.passes.end());
    }
    return programs;
}

std::string programs_text(const ScenePrograms& programs) {
    ProgramWriter writer;
    Json root{{"passes", writer.write(programs)}};
    if (writer.modules.empty()) return {};
    root["modules"] = std::move(writer.modules);
    // One line with no end, which git's conversion of line ends leaves alone.
    return root.dump(-1, ' ', true, Json::error_handler_t::replace);
}

StoredPrograms parse_programs(std::string_view text, const std::string& file, const ScenePrograms& current) {
    try {
        const Json root = Json::parse(text);
        ProgramReader reader(root.at("modules"), current);
        StoredPrograms stored;
        reader.read(root.at("passes"), stored.programs);
        take_lone_write_masks(root.at("passes"), stored.programs);
        stored.lost_textures = reader.lost_textures;
        return stored;
    } catch (const std::exception& error) {
        throw InputError(fmt::format("{}: not the programs that approve writes ({}); approve again", file,
                                     without_exception_name(error)));
    }
}

}  // namespace gt
