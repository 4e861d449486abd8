#pragma once

// Codecs of std::optional, whose empty state is nil, and of std::vector and std::array, which are copied to and from
// tables.

#include <LuaGlue/Codec.hpp>
#include <LuaGlue/InPlace.hpp>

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

/// Prepares to read the table at `index`: unwraps a container view and reserves stack space. Returns the table's
/// length, and throws if the value is not a table.
LUAGLUE_API std::size_t beginSequence(lua_State* state, int index);

/// Whether the table at the absolute `index` has no keys besides 1 to `size`. Those elements must exist.
LUAGLUE_API bool hasOnlyElements(lua_State* state, int index, lua_Unsigned size);

/// Pushes a table of the `size` elements of `range`, moving them out unless `range` is const. May raise a Lua error or
/// throw.
template <class T, class Range>
void pushSequence(lua_State* state, Range& range, std::size_t size) {
    if (size > INT_MAX) fail("%zu elements do not fit in a table", size);
    luaL_checkstack(state, 4, nullptr);
    lua_createtable(state, static_cast<int>(size), 0);
    if (writeArray<T>(state, range)) return;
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
        if (const Match match = detail::matchArray<T>(state, index); match != Match::None) return match;
        return matchSequence(state, index, lua_glue::check<T>, anyLength, why);
    }

    static std::vector<T> read(lua_State* state, int index) {
        index = lua_absindex(state, index);
        const std::size_t size = detail::beginSequence(state, index);
        std::vector<T> elements;
        elements.reserve(size);
        detail::readArray(state, index, size, elements);
        while (elements.size() < size) elements.push_back(detail::readElement<T>(state, index, elements.size()));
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
