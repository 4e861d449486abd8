#pragma once

#include <LuaGlue/Codec.hpp>

struct Vec3 {
    float x = 0, y = 0, z = 0;
};

template <>
struct lua_glue::Codec<Vec3> {
    static constexpr const char* luaType = "{x: number, y: number, z: number}";

    static bool check(lua_State* state, int index) { return lua_istable(state, index); }

    static Vec3 read(lua_State* state, int index) {
        const auto get = [&](const char* name) {
            if (lua_getfield(state, index, name) != LUA_TNUMBER) luaL_error(state, "%s must be a number", name);
            return static_cast<float>(lua_tonumber(state, -1));
        };
        return {get("x"), get("y"), get("z")};
    }

    static void push(lua_State* state, const Vec3& value) {
        const auto set = [&](const char* name, float number) {
            lua_pushnumber(state, number);
            lua_setfield(state, -2, name);
        };
        lua_createtable(state, 0, 3);
        set("x", value.x);
        set("y", value.y);
        set("z", value.z);
        // If the script has a class Vec3, the table is one of its objects.
        if (lua_getglobal(state, "Vec3") == LUA_TTABLE) {
            lua_setmetatable(state, -2);
        } else {
            lua_pop(state, 1);
        }
    }
};
