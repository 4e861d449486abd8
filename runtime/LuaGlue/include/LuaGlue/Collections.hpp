#pragma once

// Codecs that copy maps, sets, lists, pairs and tuples to and from tables. Containers are recognized by their members,
// so this header includes none of theirs.

#include <LuaGlue/Containers.hpp>
#include <LuaGlue/Objects.hpp>

#include <tuple>
#include <utility>

namespace lua_glue {
namespace detail {

/// Accepts a table whose keys and values all pass `key` and `value`. Returns the worst of their matches.
LUAGLUE_API Match matchMap(lua_State* state, int index, Matcher key, Matcher value, Why* why);

/// Accepts a table whose element `n` passes the check `elements[n - 1]`. A missing element is checked as nil.
LUAGLUE_API Match matchTuple(lua_State* state, int index, List<Matcher> elements, Why* why);

template <class T>
concept MapLike = !BoundClass<T> && requires { typename T::mapped_type; };

template <class T>
concept ListLike = !BoundClass<T> && !MapLike<T> && requires(T elements, typename T::value_type element) {
    elements.insert(elements.end(), std::move(element));
};

/// Forwards an element of a container: as a const reference if `Source` is an lvalue reference, and otherwise as an
/// rvalue.
template <class Source, class Part>
constexpr decltype(auto) forwardPart(Part& part) noexcept {
    if constexpr (std::is_lvalue_reference_v<Source>) {
        return std::as_const(part);
    } else {
        return std::move(part);
    }
}

template <class Tuple, class... Elements>
struct TupleCodec {
    static Match check(lua_State* state, int index, Why* why) {
        static constexpr Matcher checks[] = {lua_glue::check<Elements>...};
        return matchTuple(state, index, checks, why);
    }

    static Tuple read(lua_State* state, int index) {
        index = lua_absindex(state, index);
        beginSequence(state, index);
        return [&]<std::size_t... Positions>(std::index_sequence<Positions...>) {
            return Tuple{readElement<Elements>(state, index, Positions)...};
        }(std::index_sequence_for<Elements...>{});
    }

    template <class Source>
    static void push(lua_State* state, Source&& tuple) {
        luaL_checkstack(state, LUA_MINSTACK, nullptr);
        lua_createtable(state, sizeof...(Elements), 0);
        lua_Integer position = 0;
        const auto append = [&](auto& element) {
            lua_glue::push(state, forwardPart<Source>(element));
            lua_rawseti(state, -2, ++position);
        };
        std::apply([&](auto&... elements) { (append(elements), ...); }, tuple);
    }
};

}  // namespace detail

template <class First, class Second>
struct Codec<std::pair<First, Second>>
    : detail::TupleCodec<std::pair<First, Second>, std::remove_const_t<First>, std::remove_const_t<Second>> {};

template <class... Elements>
struct Codec<std::tuple<Elements...>> : detail::TupleCodec<std::tuple<Elements...>, std::remove_const_t<Elements>...> {
};

template <detail::MapLike Map>
struct Codec<Map> {
    using Key = typename Map::key_type;
    using Value = typename Map::mapped_type;

    static Match check(lua_State* state, int index, Why* why) {
        return detail::matchMap(state, index, lua_glue::check<Key>, lua_glue::check<Value>, why);
    }

    static Map read(lua_State* state, int index) {
        Map entries;
        // Protected, because a user's codec could change the table, and lua_next then raises.
        lua_pushvalue(state, index);
        protect(state, 1, 0, [&](lua_State* inner) {
            detail::beginSequence(inner, 1);
            for (lua_pushnil(inner); lua_next(inner, 1) != 0; lua_settop(inner, 2)) {
                entries.emplace(lua_glue::read<Key>(inner, 2), lua_glue::read<Value>(inner, 3));
            }
        });
        return entries;
    }

    template <class Source>
    static void push(lua_State* state, Source&& entries) {
        luaL_checkstack(state, LUA_MINSTACK, nullptr);
        lua_newtable(state);
        for (auto& [key, value] : entries) {
            lua_glue::push(state, key);
            lua_glue::push(state, detail::forwardPart<Source>(value));
            lua_rawset(state, -3);
        }
    }
};

template <detail::ListLike Container>
struct Codec<Container> {
    using Element = typename Container::value_type;

    static Match check(lua_State* state, int index, Why* why) {
        return matchSequence(state, index, lua_glue::check<Element>, anyLength, why);
    }

    static Container read(lua_State* state, int index) {
        index = lua_absindex(state, index);
        Container elements;
        for (std::size_t i = 0, size = detail::beginSequence(state, index); i < size; ++i) {
            elements.insert(elements.end(), detail::readElement<Element>(state, index, i));
        }
        return elements;
    }

    template <class Source>
    static void push(lua_State* state, Source&& elements) {
        if constexpr (std::is_lvalue_reference_v<Source>) {
            detail::pushSequence<Element>(state, std::as_const(elements), elements.size());
        } else {
            detail::pushSequence<Element>(state, elements, elements.size());
        }
    }
};

/// The codec of a library's own vector type, which needs only `size`, `operator[]` and `push_back`.
template <class Vector, class Element>
struct CustomVectorCodec {
    static Match check(lua_State* state, int index, Why* why) {
        return Codec<std::vector<Element>>::check(state, index, why);
    }

    static Vector read(lua_State* state, int index) {
        Vector elements;
        for (Element element : Codec<std::vector<Element>>::read(state, index)) elements.push_back(std::move(element));
        return elements;
    }

    static void push(lua_State* state, const Vector& elements) {
        const auto size = static_cast<lua_Integer>(elements.size());
        if (size > INT_MAX) fail("there are too many elements for a table");
        luaL_checkstack(state, LUA_MINSTACK, nullptr);
        lua_createtable(state, static_cast<int>(size), 0);
        for (lua_Integer position = 0; position < static_cast<lua_Integer>(elements.size()); ++position) {
            const Element element = elements[static_cast<decltype(elements.size())>(position)];
            lua_glue::push(state, element);
            lua_rawseti(state, -2, position + 1);
        }
    }
};

}  // namespace lua_glue
