#include <LuaGlue/Records.hpp>

namespace lua_glue::detail {

void readRecordField(lua_State* state, std::size_t position, int key, bool isRequired, float& number) {
    if (lua_rawgeti(state, 1, static_cast<lua_Integer>(position) + 1) != LUA_TTABLE) {
        Why why;
        expected(&why, "table", state, -1);
        fail("element %zu: %s", position + 1, why.text);
    }
    lua_pushvalue(state, key);
    const int type = lua_gettable(state, -2);
    if (type == LUA_TNUMBER) {
        number = static_cast<float>(lua_tonumber(state, -1));
    } else if (type != LUA_TNIL || isRequired) {
        Why why;
        expected(&why, "number", state, -1);
        fail("element %zu: field '%s': %s", position + 1, lua_tostring(state, key), why.text);
    }
    lua_pop(state, 2);
}

}  // namespace lua_glue::detail
