// Converts a table to a plain value, from fields that are given by name or in order. The table is traversed and not
// indexed, which creates no strings, runs no metamethods and finds misspelt keys.

#include <LuaGlue/Bindings.hpp>

#include "objects/ContainerViews.hpp"

#include <algorithm>

namespace lua_glue {
namespace {

/// The field that a table key names, by name or by position, or null. The key is at index -2, as during lua_next.
const PlainField* fieldOfKey(lua_State* state, List<PlainField> fields) {
    if (lua_type(state, -2) == LUA_TSTRING) {
        const std::string_view key = TextCodec::read(state, -2);
        const auto* found = std::find_if(fields.begin(), fields.end(), [&](auto& field) { return field.name == key; });
        return found == fields.end() ? nullptr : found;
    }
    const lua_Integer position = lua_tointeger(state, -2);
    return position >= 1 && static_cast<std::size_t>(position) <= fields.size ? &fields.items[position - 1] : nullptr;
}

Match matchEntry(lua_State* state, List<PlainField> fields, std::uint64_t& given, Why* why) {
    const PlainField* field = fieldOfKey(state, fields);
    if (!field) {
        if (lua_type(state, -2) == LUA_TSTRING) return refuse(why, "there is no field '%s'", lua_tostring(state, -2));
        return refuse(why, "the table has an entry besides its %zu fields", fields.size);
    }
    const std::uint64_t bit = std::uint64_t{1} << static_cast<unsigned>(field - fields.items);
    if ((given & bit) != 0) return refuse(why, "field '%s' is given twice", field->name);
    given |= bit;
    return field->check(state, -1, why) == Match::None ? within(why, "field '%s'", field->name) : Match::Table;
}

}  // namespace

Match detail::matchEmptyTable(lua_State* state, int index, Why* /*why*/) {
    if (!lua_istable(state, index)) return Match::None;
    index = lua_absindex(state, index);
    unwrapView(state, index);
    reserveStack(state, 2);
    lua_pushnil(state);
    if (lua_next(state, index) == 0) return Match::Loose;
    lua_pop(state, 2);
    return Match::None;
}

Match detail::matchPlain(lua_State* state, int index, List<PlainField> fields, Why* why) {
    unwrapView(state, index);
    if (!lua_istable(state, index)) return Match::None;
    index = lua_absindex(state, index);
    reserveStack(state, LUA_MINSTACK);
    std::uint64_t given = 0;
    for (lua_pushnil(state); lua_next(state, index) != 0; lua_pop(state, 1)) {
        if (matchEntry(state, fields, given, why) == Match::None) {
            lua_pop(state, 2);
            return Match::None;
        }
    }
    for (const PlainField& field : fields) {
        if ((given & 1U) == 0 && !field.optional) return refuse(why, "field '%s' is missing", field.name);
        given >>= 1U;
    }
    return Match::Table;
}

void detail::readPlain(lua_State* state, int index, List<PlainField> fields, void* object) {
    index = lua_absindex(state, index);
    beginSequence(state, index);
    for (lua_pushnil(state); lua_next(state, index) != 0; lua_pop(state, 1)) {
        if (const PlainField* field = fieldOfKey(state, fields)) field->assign(state, -1, object);
    }
}

}  // namespace lua_glue
