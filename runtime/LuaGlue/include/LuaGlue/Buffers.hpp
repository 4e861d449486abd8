#pragma once

// Conversions for parameters and results that C++ passes as a pointer and a size.

#include <LuaGlue/Containers.hpp>
#include <LuaGlue/Strings.hpp>

#include <algorithm>
#include <cstring>
#include <memory>

namespace lua_glue {

/// An input array for native code. A script passes a table or, if `T` is a number, a string of the elements' bytes in
/// the machine's byte order.
template <class T>
class Buffer {
public:
    /// Points into `bytes`, or copies them if they are misaligned for `T`.
    explicit Buffer(std::string_view bytes) : size_(bytes.size() / sizeof(T)) {
        const char* start = bytes.data();
        if (reinterpret_cast<std::uintptr_t>(start) % alignof(T) == 0) {
            borrowed_ = reinterpret_cast<const T*>(start);
        } else if (size_ != 0) {
            owned_.resize(size_);
            std::memcpy(owned_.data(), start, size_ * sizeof(T));
        }
    }

    explicit Buffer(std::vector<T> elements) : owned_(std::move(elements)), size_(owned_.size()) {}

    [[nodiscard]] const T* data() const noexcept { return borrowed_ ? borrowed_ : owned_.data(); }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    /// The number of elements as a `Size`. Throws if `Size` cannot hold it.
    template <class Size>
    [[nodiscard]] Size sizeAs() const {
        if (size_ > static_cast<std::uintmax_t>((std::numeric_limits<Size>::max)())) fail("the buffer is too long");
        return static_cast<Size>(size_);
    }

    /// Moves the elements to shared storage, for native code that stores `data()`. Call `data()` afterwards: that
    /// pointer is valid as long as the result lives.
    std::shared_ptr<const void> keep() {
        if (borrowed_) owned_.assign(borrowed_, borrowed_ + size_);
        owned_.reserve(1);  // An empty buffer must not have a null `data()`, which would mean no buffer.
        auto kept = std::make_shared<const std::vector<T>>(std::move(owned_));
        borrowed_ = kept->data();
        return kept;
    }

private:
    std::vector<T> owned_;
    const T* borrowed_ = nullptr;
    std::size_t size_;
};

template <class T>
struct Codec<Buffer<T>> {
    /// Whether a string is accepted.
    static constexpr bool packs = std::is_arithmetic_v<T> || std::is_same_v<T, std::byte>;

    // The natural form is a string for bytes, and a table for wider elements. The other form ranks as Loose, so any
    // better overload wins.
    static Match check(lua_State* state, int index, Why* why) {
        if (packs && lua_type(state, index) == LUA_TSTRING) {
            if (sizeof(T) == 1) return Match::Exact;
            if (lua_rawlen(state, index) % sizeof(T) == 0) return Match::Loose;
            return refuse(why, "the string's length is not a multiple of %zu", sizeof(T));
        }
        if (packs && !lua_istable(state, index)) return expected(why, "string or table", state, index);
        const Match match = Codec<std::vector<T>>::check(state, index, why);
        return sizeof(T) == 1 ? (std::max)(match, Match::Loose) : match;
    }

    static Buffer<T> read(lua_State* state, int index) {
        if constexpr (packs) {
            if (lua_type(state, index) == LUA_TSTRING) return Buffer<T>(TextCodec::read(state, index));
        }
        return Buffer<T>(Codec<std::vector<T>>::read(state, index));
    }
};

/// An output array for native code to fill. The elements are not initialized, so unused capacity touches no memory.
template <class T>
class OutBuffer {
public:
    /// Throws if `capacity` elements would take more than INT_MAX bytes.
    explicit OutBuffer(std::uint64_t capacity) : capacity_(static_cast<std::size_t>(capacity)) {
        if (capacity > INT_MAX / sizeof(T)) fail("a buffer holds at most %zu elements", INT_MAX / sizeof(T));
        elements_.reset(new T[capacity_]);
    }

    [[nodiscard]] T* data() const noexcept { return elements_.get(); }
    /// How many elements are valid when native code reports `count`: never more than the capacity.
    [[nodiscard]] std::size_t filled(std::uint64_t count) const noexcept {
        return static_cast<std::size_t>(std::min<std::uint64_t>(count, capacity_));
    }

private:
    std::unique_ptr<T[]> elements_;
    std::size_t capacity_;
};

/// Views `count` elements as raw bytes, which Lua gets as a string. A null pointer gives an empty view.
template <class T>
std::string_view bytesOf(const T* elements, std::uint64_t count) noexcept {
    if (!elements) return {};
    return {reinterpret_cast<const char*>(elements), static_cast<std::size_t>(count) * sizeof(T)};
}

/// Views the elements of a contiguous container as raw bytes.
template <class Container>
std::string_view bytesOf(const Container& elements) noexcept {
    return bytesOf(elements.data(), elements.size());
}

/// Views the elements of an optional container as raw bytes, if it has a value.
template <class Container>
std::optional<std::string_view> bytesOf(const std::optional<Container>& elements) noexcept {
    if (!elements) return std::nullopt;
    return bytesOf(*elements);
}

/// Whether `index` is at least zero and less than `count`.
template <class Index, class Count>
constexpr bool isIndex(Index index, Count count) noexcept {
    return std::cmp_greater_equal(+index, 0) && std::cmp_less(+index, +count);
}

/// Throws an out-of-range error unless `isIndex(index, count)`.
template <class Index, class Count>
void requireIndex(Index index, Count count) {
    if (isIndex(index, count)) return;
    fail("index %lld is out of range: there are %llu, counted from 0", static_cast<long long>(index),
         static_cast<unsigned long long>(count));
}

/// Throws unless the buffer parameter `name`, which has `size` elements, has at least `least`.
inline void requireLength(const char* name, unsigned long long size, unsigned long long least) {
    if (size < least) fail("%s has %llu elements, but %llu are needed", name, size, least);
}

/// Copies `count` elements before they are pushed as a table. Filling a table can run finalizers, which could free the
/// original array.
template <class T>
std::vector<T> copyOf(const T* elements, std::uint64_t count) {
    if (!elements) return {};
    return std::vector<T>(elements, elements + count);  // Braces would make two elements of a vector<bool>.
}

}  // namespace lua_glue
