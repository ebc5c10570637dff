#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <initializer_list>

namespace gt {

/// Up to Capacity values, with no allocation.
template <class T, std::size_t Capacity>
class Few {
public:
    static constexpr std::size_t capacity = Capacity;

    Few() {}  // NOLINT(modernize-use-equals-default): `Few{}` must not spend time zeroing the spare room.
    Few(std::initializer_list<T> values) {
        for (const T& value : values) push_back(value);
    }

    void push_back(const T& value) {
        assert(size_ < Capacity);
        values_[size_++] = value;
    }
    std::size_t size() const { return size_; }
    T& operator[](std::size_t i) { return values_[i]; }
    const T& operator[](std::size_t i) const { return values_[i]; }
    const T* begin() const { return values_.data(); }
    const T* end() const { return values_.data() + size_; }

private:
    std::array<T, Capacity> values_;
    std::size_t size_ = 0;
};

/// One value for each terrain layer.
template <class T>
using PerLayer = Few<T, 8>;

}  // namespace gt
