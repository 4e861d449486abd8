#pragma once

// Types with a Lua form of their own, in every place where a type can stand.

#include <LuaGlue/Annotations.hpp>
#include <LuaGlue/Codec.hpp>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

struct Vec3 {
    double x = 0, y = 0, z = 0;
};

template <>
struct lua_glue::Codec<Vec3> {
    static constexpr const char* luaType = "{x: number, y: number, z: number}";

    static bool check(lua_State* state, int index) {
        return lua_istable(state, index) && lua_getfield(state, index, "x") == LUA_TNUMBER;
    }

    static Vec3 read(lua_State* state, int index) {
        const auto get = [&](const char* name) {
            lua_getfield(state, index, name);
            return luaL_checknumber(state, -1);
        };
        return {get("x"), get("y"), get("z")};
    }

    static void push(lua_State* state, const Vec3& value) {
        lua_createtable(state, 0, 3);
        for (const auto& [name, number] : {std::pair("x", value.x), std::pair("y", value.y), std::pair("z", value.z)}) {
            lua_pushnumber(state, number);
            lua_setfield(state, -2, name);
        }
        if (lua_getglobal(state, "Vec3") == LUA_TTABLE) {
            lua_setmetatable(state, -2);
        } else {
            lua_pop(state, 1);
        }
    }
};

namespace core {

template <class Tag>
struct Id {
    lua_Integer number = 0;
};

}  // namespace core

namespace lua_glue {

template <class Tag>
struct Codec<core::Id<Tag>> {
    static constexpr const char* luaType = "integer";
    static bool check(lua_State* state, int index) { return lua_isinteger(state, index) != 0; }
    static core::Id<Tag> read(lua_State* state, int index) { return {lua_tointeger(state, index)}; }
    static void push(lua_State* state, core::Id<Tag> id) { lua_pushinteger(state, id.number); }
};

}  // namespace lua_glue

namespace core {

LUAGLUE_BIND inline Vec3 add(Vec3 left, const Vec3& right) {
    return {left.x + right.x, left.y + right.y, left.z + right.z};
}
LUAGLUE_BIND inline double add(double left, double right) { return left + right; }
LUAGLUE_BIND inline Id<Vec3> nextId(Id<Vec3> id) { return {id.number + 1}; }

struct LUAGLUE_BIND Pose {
    Vec3 position;
    float angle = 0;
};

class LUAGLUE_BIND Path {
public:
    std::vector<Vec3> points;
    std::map<std::string, Vec3> landmarks;
    std::optional<Vec3> goal;

    void transform(const std::function<Vec3(const Vec3&)>& change) {
        for (Vec3& point : points) point = change(point);
    }
};

}  // namespace core
