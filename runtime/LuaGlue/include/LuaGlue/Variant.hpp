#pragma once

// The codec of std::variant, which Lua sees as the alternative that it holds. std::monostate is nil.

#include <LuaGlue/Codec.hpp>

#include <variant>

namespace lua_glue {
namespace detail {

/// Stores in `chosen` the index of the check that matches the value best. The first one wins a tie.
LUAGLUE_API Match matchAlternative(lua_State* state, int index, List<Matcher> checks, std::size_t& chosen, Why* why);

}  // namespace detail

template <>
struct Codec<std::monostate> {
    static Match check(lua_State* state, int index, Why* why) { return matchType(state, index, LUA_TNIL, why); }
    static std::monostate read(lua_State* /*state*/, int /*index*/) { return {}; }
    static void push(lua_State* state, std::monostate /*nothing*/) { lua_pushnil(state); }
};

template <class... Alternatives>
struct Codec<std::variant<Alternatives...>> {
    using Variant = std::variant<Alternatives...>;

    static constexpr Matcher checks[] = {lua_glue::check<Alternatives>...};

    static Match check(lua_State* state, int index, Why* why) {
        std::size_t chosen = 0;
        return detail::matchAlternative(state, index, checks, chosen, why);
    }

    static Variant read(lua_State* state, int index) {
        std::size_t chosen = 0;
        if (Why why; detail::matchAlternative(state, index, checks, chosen, &why) == Match::None) fail("%s", why.text);
        return readFrom<0>(state, index, chosen);
    }

    template <class Source>
    static void push(lua_State* state, Source&& variant) {
        std::visit([&]<class Held>(Held&& held) { lua_glue::push(state, std::forward<Held>(held)); },
                   std::forward<Source>(variant));
    }

private:
    template <std::size_t Position>
    static Variant readFrom(lua_State* state, int index, std::size_t chosen) {
        if constexpr (Position + 1 < sizeof...(Alternatives)) {
            if (chosen != Position) return readFrom<Position + 1>(state, index, chosen);
        }
        using Alternative = std::variant_alternative_t<Position, Variant>;
        return Variant(std::in_place_index<Position>, lua_glue::read<Alternative>(state, index));
    }
};

}  // namespace lua_glue
