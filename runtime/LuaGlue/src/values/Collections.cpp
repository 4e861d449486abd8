#include <LuaGlue/Collections.hpp>
#include <LuaGlue/Variant.hpp>

#include <algorithm>

namespace lua_glue {
namespace {

/// Prefixes the reason in `why` with the map key at index 2.
Match withinEntry(lua_State* state, Why* why) {
    if (lua_type(state, 2) == LUA_TSTRING) return within(why, "at key '%s'", lua_tostring(state, 2));
    return within(why, "at key %.14g", lua_tonumber(state, 2));
}

}  // namespace

Match detail::matchMap(lua_State* state, int index, Matcher key, Matcher value, Why* why) {
    if (matchType(state, index, LUA_TTABLE, why) == Match::None) return Match::None;
    // A list is also a map with integer keys, so no map is Exact: an overload that takes a list should win.
    Match worst = Match::Numeric;
    lua_pushvalue(state, index);
    protect(state, 1, 0, [&](lua_State* inner) {
        for (lua_pushnil(inner); worst != Match::None && lua_next(inner, 1) != 0; lua_settop(inner, 2)) {
            worst = std::max(worst, key(inner, 2, why));
            if (worst == Match::None) {
                within(why, "a key");
            } else if (worst = std::max(worst, value(inner, 3, why)); worst == Match::None) {
                withinEntry(inner, why);
            }
        }
    });
    return worst;
}

Match detail::matchTuple(lua_State* state, int index, List<Matcher> elements, Why* why) {
    if (matchType(state, index, LUA_TTABLE, why) == Match::None) return Match::None;
    index = lua_absindex(state, index);
    const std::size_t size = beginSequence(state, index);
    if (size > elements.size) return refuse(why, "expected %zu elements, got %zu", elements.size, size);
    Match worst = Match::Exact;
    lua_Integer position = 0;
    for (const Matcher element : elements) {
        lua_rawgeti(state, index, ++position);
        worst = std::max(worst, element(state, -1, why));
        lua_pop(state, 1);
        if (worst == Match::None) return within(why, "element %lld", position);
    }
    return worst;
}

Match detail::matchAlternative(lua_State* state, int index, List<Matcher> checks, std::size_t& chosen, Why* why) {
    Match best = Match::None;
    for (std::size_t i = 0; i < checks.size && best != Match::Exact; ++i) {
        if (const Match match = checks.items[i](state, index, nullptr); match < best) {
            best = match;
            chosen = i;
        }
    }
    return best == Match::None ? expected(why, "one of the variant's types", state, index) : best;
}

}  // namespace lua_glue
