#pragma once

// Integer parameters that round a fraction to the nearest integer, such as a colour component or an audio sample.

#include <LuaGlue/Buffers.hpp>

namespace lua_glue {

/// Wraps an integer parameter, or a Buffer of integers, that rounds fractions.
template <class T>
struct Rounded {
    T value;
};

namespace detail {

template <class T>
inline constexpr bool isWrapper<Rounded<T>> = true;

}  // namespace detail

template <class T>
struct Codec<Rounded<T>> : Codec<T> {
    static constexpr bool rounds = true;

    static Match check(lua_State* state, int index, Why* why) {
        lua_Integer value = 0;
        return matchRounded(state, index, Codec<T>::low, Codec<T>::high, value, why);
    }

    static Rounded<T> read(lua_State* state, int index) {
        lua_Integer value = 0;
        if (matchRounded(state, index, Codec<T>::low, Codec<T>::high, value, nullptr) == Match::None) {
            fail("a number changed in use");
        }
        return {static_cast<T>(value)};
    }
};

template <class T>
struct Codec<Rounded<Buffer<T>>> {
    static Match check(lua_State* state, int index, Why* why) {
        if (!lua_istable(state, index)) return Codec<Buffer<T>>::check(state, index, why);
        Match match = detail::matchArray<T>(state, index);
        if (match == Match::None) match = matchSequence(state, index, Codec<Rounded<T>>::check, anyLength, why);
        return sizeof(T) == 1 ? (std::max)(match, Match::Loose) : match;
    }

    static Rounded<Buffer<T>> read(lua_State* state, int index) {
        if (!lua_istable(state, index)) return {Codec<Buffer<T>>::read(state, index)};
        index = lua_absindex(state, index);
        const std::size_t size = detail::beginSequence(state, index);
        std::vector<T> elements;
        elements.reserve(size);
        detail::readArray(state, index, size, elements);
        while (elements.size() < size) {
            elements.push_back(detail::readElement<Rounded<T>>(state, index, elements.size()).value);
        }
        return {Buffer<T>(std::move(elements))};
    }
};

}  // namespace lua_glue
