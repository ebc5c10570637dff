#pragma once

#include <toml++/toml.h>

#include <span>
#include <string>
#include <string_view>

/// What profiles and goldens have in common as TOML files. Only their readers include this.
namespace gt {

class TomlFile {
public:
    /// Refuses bad TOML and any format but 1 to `newest`.
    TomlFile(std::string_view text, std::string file, int newest = 1);

    int format() const { return root_["format"].value_or(0); }

    const toml::table& root() const { return root_; }

    [[noreturn]] void refuse(const toml::node& place, std::string_view message) const;
    void allow_only(const toml::table& table, std::span<const std::string_view> keys) const;
    const toml::node& need(const toml::table& table, std::string_view key) const;
    std::string text(const toml::table& table, std::string_view key) const;

private:
    std::string file_;
    toml::table root_;
};

}  // namespace gt
