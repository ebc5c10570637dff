#pragma once

#include <span>
#include <string_view>

#include "core/math/few.hpp"
#include "core/math/vec.hpp"

/// Kernels report their intermediates to a probe, by name.
namespace gt {

/// Records nothing and costs nothing.
struct NoProbe {
    static constexpr bool active() { return false; }
    void stage(std::string_view /*name*/) const {}
    template <class... Values>
    void operator()(std::string_view /*name*/, const Values&... /*values*/) const {}
};

class Recorder {
public:
    virtual ~Recorder() = default;
    virtual void stage(std::string_view name) = 0;

    /// Where in a user's shader the next value comes from. `kind` is "variable", "texture" or "branch".
    virtual void locate(std::string_view /*file*/, int /*line*/, std::string_view /*kind*/) {}
    virtual void record(std::string_view name, std::span<const double> values, std::string_view space) = 0;
};

template <class Space>
inline constexpr std::string_view space_name;
template <>
inline constexpr std::string_view space_name<World> = "world";
template <>
inline constexpr std::string_view space_name<Ground> = "ground";
template <>
inline constexpr std::string_view space_name<Map> = "map";
template <>
inline constexpr std::string_view space_name<Tangent> = "tangent";
template <>
inline constexpr std::string_view space_name<Colour> = "colour";

/// Passes one pixel's doubles to a recorder, if it has one.
class Probe {
public:
    explicit Probe(Recorder* recorder = nullptr) : recorder_(recorder) {}

    bool active() const { return recorder_ != nullptr; }
    void stage(std::string_view name) const {
        if (active()) recorder_->stage(name);
    }

    void operator()(std::string_view name, std::span<const double> values) const {
        if (active()) recorder_->record(name, values, {});
    }
    void operator()(std::string_view name, double value) const { (*this)(name, std::array{value}); }
    void operator()(std::string_view name, const Vec2d& v) const { (*this)(name, std::array{v.x, v.y}); }

    template <class Space>
    void operator()(std::string_view name, const Vec3<double, Space>& v) const {
        if (active()) recorder_->record(name, std::array{v.x, v.y, v.z}, space_name<Space>);
    }

private:
    Recorder* recorder_;
};

}  // namespace gt
