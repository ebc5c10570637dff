#include "core/toml/setting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gt {
namespace {

using ValueKind = DocumentNode::Kind;

/// Smaller scales and ranges would overflow when a coordinate is divided by them.
constexpr double least_positive = 1e-9;

std::string spell_node(const DocumentNode& node) {
    if (node.kind == ValueKind::text) return fmt::format("\"{}\"", node.text);
    if (node.kind == ValueKind::number) return fmt::format("{}", node.number);
    if (node.kind == ValueKind::boolean) return node.number != 0 ? "true" : "false";
    const bool table = node.kind == ValueKind::table;
    std::string inside;
    for (const DocumentNode& child : node.children) {
        if (!inside.empty()) inside += ", ";
        if (table) inside += child.key + " = ";
        inside += spell_node(child);
    }
    return table ? fmt::format("{{ {} }}", inside) : fmt::format("[{}]", inside);
}

}  // namespace

Setting Setting::child(const DocumentNode* node, std::string_view name) const {
    Setting result = *this;
    result.node_ = node;
    result.key_ = key_.empty() ? std::string(name) : fmt::format("{}.{}", key_, name);
    if (node != nullptr) result.line_ = node->line;
    return result;
}

Setting Setting::without(std::span<const std::string_view> keys) const {
    if (!is(ValueKind::table)) return *this;
    const auto copy = std::make_shared<DocumentNode>(*node_);
    std::erase_if(copy->children,
                  [&](const DocumentNode& entry) { return std::ranges::count(keys, entry.key) > 0; });
    Setting result = *this;
    result.copy_ = copy;
    result.node_ = copy.get();
    return result;
}

Setting Setting::operator[](std::string_view key) const {
    if (!is(ValueKind::table)) return child(nullptr, key);
    const auto found = std::ranges::find(node_->children, key, &DocumentNode::key);
    return child(found == node_->children.end() ? nullptr : &*found, key);
}

std::vector<Setting> Setting::entries() const {
    if (node_ == nullptr) return {};
    if (!is(ValueKind::list)) return {*this};
    if (node_->children.size() > limits::meshes) {
        fail(fmt::format("has {} entries; the limit is {}", node_->children.size(), limits::meshes));
    }
    std::vector<Setting> result;
    result.reserve(node_->children.size());
    for (const DocumentNode& entry : node_->children) {
        result.push_back(child(&entry, std::to_string(result.size())));
    }
    return result;
}

std::vector<Setting> Setting::children() const {
    if (is(ValueKind::list)) return entries();
    if (node_ == nullptr) return {};
    std::vector<Setting> result;
    result.reserve(node_->children.size());
    for (const DocumentNode& entry : node_->children) result.push_back(child(&entry, entry.key));
    return result;
}

void Setting::allow(std::span<const std::string_view> keys) const {
    if (node_ == nullptr) return;
    if (!is(ValueKind::table)) refuse(fmt::format("a table with some of the keys {}", fmt::join(keys, ", ")));
    for (const DocumentNode& entry : node_->children) {
        if (std::ranges::find(keys, entry.key) != keys.end()) continue;
        child(&entry, entry.key)
            .fail(fmt::format("is an unknown key; did you mean {}? Known here: {}",
                              nearest_word(entry.key, keys), fmt::join(keys, ", ")));
    }
}

const Setting& Setting::required(std::string_view what) const {
    if (node_ == nullptr) fail(fmt::format("is missing; give {}", what));
    return *this;
}

bool Setting::flag(bool fallback) const {
    if (node_ == nullptr) return fallback;
    if (is(ValueKind::boolean)) return node_->number != 0;
    return choice({"false", "true"}, fallback);
}

std::string Setting::text() const {
    if (!is(ValueKind::text) || node_->text.empty() || node_->text.find('\0') != std::string::npos) {
        refuse("a name in quotes");
    }
    return node_->text;
}

std::string Setting::prose() const {
    if (node_ == nullptr) return {};
    if (!is(ValueKind::text)) refuse("text in quotes");
    return node_->text;
}

double Setting::number(double fallback, double low, double high) const {
    if (node_ == nullptr) return fallback;
    if (!is(ValueKind::number)) refuse("a number");
    const bool within = node_->number >= low && node_->number <= high;  // False for NaN.
    if (!within) refuse(fmt::format("from {} to {}", low, high));
    return node_->number;
}

double Setting::positive(double fallback) const {
    if (is(ValueKind::number) && node_->number <= 0) refuse("positive");
    return number(fallback, least_positive);
}

int Setting::whole(int fallback, int low, int high) const {
    const double value = number(fallback, low, high);
    if (value != floor(value)) refuse("a whole number");
    return static_cast<int>(value);
}

int Setting::power_of_two(int fallback, int low, int high) const {
    const int value = whole(fallback, low, high);
    if (!std::has_single_bit(static_cast<unsigned>(value))) {
        refuse(fmt::format("a power of two from {} to {}", low, high));
    }
    return value;
}

std::uint32_t Setting::seed() const {
    return static_cast<std::uint32_t>(whole(1, 0, std::numeric_limits<int>::max()));
}

std::vector<double> Setting::numbers(std::size_t fewest, std::size_t most) const {
    if (node_ == nullptr) return {};
    const std::size_t count = is(ValueKind::list) ? node_->children.size() : 1;
    if (count < fewest || count > most) {
        refuse(fewest == most ? fmt::format("a list of {} numbers", most)
                              : fmt::format("a list of {} to {} numbers", fewest, most));
    }
    std::vector<double> values;
    for (const Setting& entry : entries()) values.push_back(entry.number(0));
    return values;
}

Vec2d Setting::pair(Vec2d fallback) const {
    const std::vector<double> v = numbers(2, 2);
    return v.empty() ? fallback : Vec2d{v[0], v[1]};
}

Vec2d Setting::range(Vec2d fallback) const {
    const Vec2d ends = pair(fallback);
    if (ends.x > ends.y) refuse("[low, high], the lower first");
    return ends;
}

Vec3d Setting::triple(Vec3d fallback) const {
    const std::vector<double> v = numbers(3, 3);
    return v.empty() ? fallback : Vec3d{v[0], v[1], v[2]};
}

Rgb<double> Setting::colour(Rgb<double> fallback) const {
    if (node_ == nullptr) return fallback;
    const Vec3d v = is(ValueKind::number) ? Vec3d{1, 1, 1} * number(0) : triple({});
    if (min(v.x, min(v.y, v.z)) < 0) refuse("a colour with no negative part");
    return relabel<Colour>(v);
}

std::size_t Setting::choice(std::span<const std::string_view> words, std::size_t fallback) const {
    if (node_ == nullptr) return fallback;
    if (!is(ValueKind::text)) refuse(fmt::format("one of {}", fmt::join(words, ", ")));
    const auto found = std::ranges::find(words, canonical_key(node_->text), canonical_key);
    if (found == words.end()) {
        refuse(fmt::format("one of {}. Did you mean {}?", fmt::join(words, ", "),
                           nearest_word(node_->text, words)));
    }
    return static_cast<std::size_t>(found - words.begin());
}

std::string Setting::spelling() const { return node_ == nullptr ? "missing" : spell_node(*node_); }

void Setting::fail(std::string_view cause) const {
    const std::string place = line_ > 0 ? fmt::format(":{}", line_) : " (--set)";
    throw InputError(fmt::format("{}{}: {} {}", *file_, place, key_, cause));
}

void Setting::refuse(std::string_view expected) const {
    fail(fmt::format("is {:.100}; it must be {}", spelling(), expected));
}

}  // namespace gt
