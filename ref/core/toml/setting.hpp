#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/limits.hpp"
#include "core/math/vec.hpp"
#include "core/toml/document.hpp"

namespace gt {

/// A key of a TOML file, given or not. Each reader returns `fallback` if it is not given, and throws
/// InputError with the file, the line and what would be accepted if its value does not fit.
class Setting {
public:
    /// Both must outlive every setting made from this one.
    Setting(const DocumentNode& root, const std::string& file) : node_(&root), file_(&file) {}

    explicit operator bool() const { return node_ != nullptr; }
    bool is(DocumentNode::Kind kind) const { return node_ != nullptr && node_->kind == kind; }
    bool overridden() const { return node_ != nullptr && node_->line == 0; }
    const std::string& key() const { return key_; }
    const std::string& name() const { return node_->key; }  // The last part of a key that is given.

    /// A table less some keys, for a reader that does not know them.
    Setting without(std::span<const std::string_view> keys) const;

    Setting operator[](std::string_view key) const;

    /// The entries of a list. Any other value is a list of one.
    std::vector<Setting> entries() const;

    /// The values of a table or the entries of a list. Any other value has none.
    std::vector<Setting> children() const;

    /// Refuses a value that is not a table, or that has any other key.
    void allow(std::span<const std::string_view> keys) const;
    void allow(std::initializer_list<std::string_view> keys) const { allow(std::span(keys)); }

    /// Refuses a key that is not given. `what` ends the sentence "give ...".
    const Setting& required(std::string_view what) const;

    bool flag(bool fallback) const;
    std::string text() const;   // Not empty.
    std::string prose() const;  // Any text; empty if not given.
    double number(double fallback, double low = -limits::coordinate, double high = limits::coordinate) const;
    double positive(double fallback) const;
    int whole(int fallback, int low, int high) const;
    int power_of_two(int fallback, int low, int high) const;
    std::uint32_t seed() const;

    /// A list of `fewest` to `most` numbers; empty if not given.
    std::vector<double> numbers(std::size_t fewest, std::size_t most) const;
    Vec2d pair(Vec2d fallback) const;
    Vec2d range(Vec2d fallback) const;  // The lower end first.
    Vec3d triple(Vec3d fallback) const;
    Rgb<double> colour(Rgb<double> fallback) const;  // One number is grey.

    /// The index of the value among `words`, in any letter case.
    std::size_t choice(std::span<const std::string_view> words, std::size_t fallback) const;
    template <class Enum, std::size_t count>
        requires std::is_enum_v<Enum>
    Enum choice(const std::array<std::string_view, count>& words, Enum fallback) const {
        return static_cast<Enum>(choice(std::span(words), static_cast<std::size_t>(fallback)));
    }
    template <class Enum>
    Enum choice(std::initializer_list<std::string_view> words, Enum fallback) const {
        return static_cast<Enum>(choice(std::span(words), static_cast<std::size_t>(fallback)));
    }

    /// The value as TOML. Equal spellings mean equal values.
    std::string spelling() const;

    /// "FILE:LINE: KEY cause"
    [[noreturn]] void fail(std::string_view cause) const;

    /// "FILE:LINE: KEY is VALUE; it must be expected"
    [[noreturn]] void refuse(std::string_view expected) const;

private:
    Setting child(const DocumentNode* node, std::string_view name) const;

    const DocumentNode* node_;
    std::shared_ptr<const DocumentNode> copy_;  // Holds the node, after `without`.
    const std::string* file_;
    std::string key_;
    int line_ = 1;  // Of the nearest enclosing value, if this one is not given.
};

}  // namespace gt
