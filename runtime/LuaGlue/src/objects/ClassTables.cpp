#include "objects/ClassTables.hpp"

#include <algorithm>

namespace lua_glue::detail {
namespace {

/// Upvalue 1 is the class's `new`. Further arguments, such as an engine's table of what it has copied, are ignored.
int callCopyConstructor(lua_State* state) {
    luaL_checktype(state, 1, LUA_TUSERDATA);
    lua_pushvalue(state, lua_upvalueindex(1));
    lua_pushvalue(state, 1);
    lua_call(state, 1, 1);
    return 1;
}

/// Upvalue 1 is the class's name.
int refuseCopy(lua_State* state) {
    return luaL_error(state, "%s cannot be copied: it has no copy constructor",
                      lua_tostring(state, lua_upvalueindex(1)));
}

/// Upvalue 1 is the class's name.
int refuseCall(lua_State* state) {
    const char* name = lua_tostring(state, lua_upvalueindex(1));
    lua_pushliteral(state, "new");
    if (!lua_istable(state, 1) || lua_rawget(state, 1) == LUA_TNIL) {
        return luaL_error(state, "%s is a class, not a function, and has no constructor", name);
    }
    return luaL_error(state, "%s is a class, not a function; use %s.new(...)", name, name);
}

}  // namespace

void addCopyProtocol(lua_State* state, const Class& type) {
    // An inherited `deepcopy` would slice the object.
    const auto isDeepCopy = [](const Member& method) { return std::string_view(method.name) == "deepcopy"; };
    const bool hasDeepCopy = std::any_of(type.methods.begin(), type.methods.end(), isDeepCopy);
    if (hasDeepCopy || type.isCopyable) {
        lua_pushstring(state, hasDeepCopy ? "deepcopy" : "new");
        lua_rawget(state, -2);
    } else {
        lua_pushstring(state, type.path);
    }
    if (!hasDeepCopy) lua_pushcclosure(state, type.isCopyable ? callCopyConstructor : refuseCopy, 1);
    for (const char* name : {"__copy", "__deepcopy"}) {
        lua_pushstring(state, name);
        lua_pushvalue(state, -2);
        lua_rawset(state, -4);
    }
    lua_pop(state, 1);
}

void explainCalls(lua_State* state, const Class& type) {
    if (luaL_getmetafield(state, -1, "__call") != LUA_TNIL) return lua_pop(state, 1);
    if (lua_getmetatable(state, -1) == 0) {
        lua_createtable(state, 0, 1);
        lua_pushvalue(state, -1);
        lua_setmetatable(state, -3);
    }
    lua_pushliteral(state, "__call");
    lua_pushstring(state, type.path);
    lua_pushcclosure(state, refuseCall, 1);
    lua_rawset(state, -3);
    lua_pop(state, 1);
}

}  // namespace lua_glue::detail
