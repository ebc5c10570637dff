#pragma once

#include <cstdint>

/// Input past these is refused.
namespace gt::unreal::limit {

inline constexpr int name_length = 1024;         // Unreal's own.
inline constexpr int table_entries = 1'000'000;  // Names, imports or exports.
inline constexpr int nodes = 20'000;             // In one graph.
inline constexpr int pins = 1024;                // On one node.
inline constexpr std::int64_t table_bytes = std::int64_t{64} << 20;
inline constexpr std::int64_t property_bytes = std::int64_t{64} << 20;  // Of one package, once unpacked.
inline constexpr int steps = 200'000;  // With every call of a function opened.
inline constexpr int calls = 20'000;
inline constexpr int depth = 64;  // Of functions, parents, redirectors, and switches that decide switches.

}  // namespace gt::unreal::limit
