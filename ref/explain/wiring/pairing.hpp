#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "core/parallel.hpp"
#include "explain/wiring/survey.hpp"

namespace gt::wiring {

/// A material, an instance or a function, with its survey.
struct Member {
    unreal::Material material;
    std::shared_ptr<const Survey> survey;

    const unreal::Asset& asset() const { return *material.asset; }
};

/// Surveys each graph once for each setting of its switches. Safe across threads.
class Surveyor {
public:
    explicit Surveyor(unreal::Project& project) : project_(project) {}

    /// Throws InputError on a cycle.
    Member member(unreal::Material material);

    /// The materials and instances of the project that holds `asset`, but for those that cannot be read.
    std::vector<Member> members_beside(const unreal::Asset& asset);

private:
    unreal::Project& project_;
    OnceCache<Survey> surveys_;
};

/// Which materials of a project fill the pages that others read. Only a level says so for certain; this goes
/// by the RVTs that a writer reads back, then by landscape nodes, then by the nearest folder.
class Pairing {
public:
    /// `chosen` is the only writer, if given.
    Pairing(unreal::Project& project, std::vector<Member> members, const Member* chosen);

    /// A material that writes that output too reads back its own.
    std::vector<const Member*> writers_of(const Member& reader, const std::string& output) const;

    /// The other materials that read an output of this one's pages, each without its instances.
    std::vector<const Member*> readers_of(const Member& writer, const std::string& output) const;

    /// Whether any writer wires that pin.
    bool is_written(const std::string& output) const;

    std::vector<const Member*> instances_of(const unreal::Asset& material) const;

private:
    const unreal::Asset* pages_of(const Member& reader, const std::string& output) const;
    std::vector<const Member*> nearest_writers(const unreal::Asset* pages, const unreal::Asset& reader) const;

    unreal::Project& project_;
    std::vector<Member> members_;
    std::vector<const Member*> writers_;
    std::multimap<const unreal::Asset*, const Member*> read_back_;  // By RVT.
    std::multimap<const unreal::Asset*, const Member*> instances_;  // By material.
    std::map<std::pair<const unreal::Asset*, std::string>, std::vector<const Member*>>
        readers_;  // By writer's material.
};

}  // namespace gt::wiring
