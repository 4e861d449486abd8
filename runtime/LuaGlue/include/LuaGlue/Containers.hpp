#pragma once

// Optionals and sequences. A container is a table copied in or out.

#include <LuaGlue/Codec.hpp>

#include <array>
#include <climits>
#include <optional>
#include <vector>

namespace lua_glue {

template <class T>
struct Codec<std::optional<T>> {
    static Match check(lua_State* state, int index, Why* why) {
        return lua_isnil(state, index) ? Match::Exact : lua_glue::check<T>(state, index, why);
    }

    static std::optional<T> read(lua_State* state, int index) {
        if (lua_isnil(state, index)) return std::nullopt;
        return lua_glue::read<T>(state, index);
    }

    template <class Source>
    static void push(lua_State* state, Source&& value) {
        if (value) {
            lua_glue::push(state, *std::forward<Source>(value));
        } else {
            lua_pushnil(state);
        }
    }
};

namespace detail {

/// Reads element `position`, counted from 0, of the table at the absolute `index`.
template <class T>
T readElement(lua_State* state, int index, std::size_t position) {
    lua_rawgeti(state, index, static_cast<lua_Integer>(position) + 1);
    T element = read<T>(state, -1);
    lua_pop(state, 1);
    return element;
}

/// The length of the table at `index`, with room on the stack to read it.
LUAGLUE_API std::size_t beginSequence(lua_State* state, int index);

template <class T, class Range>
void pushSequence(lua_State* state, Range& range, std::size_t size) {
    if (size > INT_MAX) fail("%zu elements do not fit in a table", size);
    luaL_checkstack(state, 4, nullptr);
    lua_createtable(state, static_cast<int>(size), 0);
    lua_Integer position = 0;
    for (auto&& element : range) {
        Codec<T>::push(state, std::move(element));
        lua_rawseti(state, -2, ++position);
    }
}

}  // namespace detail

template <class T>
struct Codec<std::vector<T>> {
    static Match check(lua_State* state, int index, Why* why) {
        return matchSequence(state, index, lua_glue::check<T>, anyLength, why);
    }

    static std::vector<T> read(lua_State* state, int index) {
        index = lua_absindex(state, index);
        const std::size_t size = detail::beginSequence(state, index);
        std::vector<T> elements;
        elements.reserve(size);
        for (std::size_t i = 0; i < size; ++i) elements.push_back(detail::readElement<T>(state, index, i));
        return elements;
    }

    static void push(lua_State* state, const std::vector<T>& elements) {
        detail::pushSequence<T>(state, elements, elements.size());
    }

    static void push(lua_State* state, std::vector<T>&& elements) {  // NOLINT(*-rvalue-reference-param-not-moved)
        detail::pushSequence<T>(state, elements, elements.size());
    }
};

template <class T, std::size_t N>
struct Codec<std::array<T, N>> {
    static Match check(lua_State* state, int index, Why* why) {
        return matchSequence(state, index, lua_glue::check<T>, N, why);
    }

    static std::array<T, N> read(lua_State* state, int index) {
        index = lua_absindex(state, index);
        detail::beginSequence(state, index);
        if constexpr (std::is_default_constructible_v<T> && std::is_move_assignable_v<T>) {
            std::array<T, N> elements{};
            for (std::size_t i = 0; i < N; ++i) elements[i] = detail::readElement<T>(state, index, i);
            return elements;
        } else {
            return [&]<std::size_t... Positions>(std::index_sequence<Positions...>) {
                return std::array<T, N>{detail::readElement<T>(state, index, Positions)...};
            }(std::make_index_sequence<N>{});
        }
    }

    static void push(lua_State* state, const std::array<T, N>& elements) {
        detail::pushSequence<T>(state, elements, N);
    }

    static void push(lua_State* state, std::array<T, N>&& elements) {  // NOLINT(*-rvalue-reference-param-not-moved)
        detail::pushSequence<T>(state, elements, N);
    }
};

}  // namespace lua_glue
