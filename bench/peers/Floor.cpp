// The least that a binding of userdata can cost: C functions that check and compute nothing. They make the calls and
// create the objects that a real binding must, and their results are meaningless.

#include <lua.hpp>

#include <string_view>

#include "Peers.hpp"

namespace {

int doNothing(lua_State* /*state*/) { return 0; }

int returnNumber(lua_State* state) {
    lua_pushnumber(state, 0);
    return 1;
}

int returnUpvalue(lua_State* state) {
    lua_pushvalue(state, lua_upvalueindex(1));
    return 1;
}

/// The upvalue is the metatable.
template <std::size_t size>
int returnObject(lua_State* state) {
    lua_newuserdatauv(state, size, 0);
    lua_pushvalue(state, lua_upvalueindex(1));
    lua_setmetatable(state, -2);
    return 1;
}

bool overlaps = false;

int returnRectEveryOtherTime(lua_State* state) {
    overlaps = !overlaps;
    if (overlaps) return returnObject<16>(state);
    lua_pushnil(state);
    return 1;
}

/// The upvalue is the method `length`. Fields have one letter.
int indexVector(lua_State* state) { return lua_rawlen(state, 2) == 1 ? returnNumber(state) : returnUpvalue(state); }

/// The upvalues are a vector and the method `findIntersection`.
int indexRect(lua_State* state) {
    const bool isMethod = lua_rawlen(state, 2) == std::string_view("findIntersection").size();
    lua_pushvalue(state, lua_upvalueindex(isMethod ? 2 : 1));
    return 1;
}

/// closure(name, ...) binds upvalues to one of the functions above.
int makeClosure(lua_State* state) {
    constexpr const char* names[] = {"nothing",   "number",      "upvalue",   "small", "large",
                                     "rectOrNil", "indexVector", "indexRect", nullptr};
    constexpr lua_CFunction functions[] = {doNothing,       returnNumber,     returnUpvalue,
                                           returnObject<8>, returnObject<16>, returnRectEveryOtherTime,
                                           indexVector,     indexRect};
    lua_pushcclosure(state, functions[luaL_checkoption(state, 1, nullptr, names)], lua_gettop(state) - 1);
    return 1;
}

constexpr const char* assembly = R"(
    local closure = ...
    local nothing, number = closure("nothing"), closure("number")

    local vector = { __index = closure("indexVector", number), __newindex = nothing }
    local newVector = closure("small", vector)
    vector.__add = newVector

    local rect = {}
    rect.__index = closure("indexRect", newVector(), closure("rectOrNil", rect))

    local vertex = { __index = closure("upvalue", newVector()) }
    local shape = { __index = { getRadius = number, getPosition = newVector, setPosition = nothing, move = nothing } }
    local newColor = closure("small", {})

    sf = {
        Vector2f = { new = newVector },
        FloatRect = { new = closure("large", rect) },
        Vertex = { new = closure("large", vertex) },
        CircleShape = { new = closure("large", shape) },
        Color = { new = newColor, Red = newColor() },
        Keyboard = { Key = { A = 0 } },
    }
)";

}  // namespace

void openFloor(lua_State* state) {
    // The workload reads the result of its last call, an odd one.
    overlaps = false;
    if (luaL_loadstring(state, assembly) != LUA_OK) lua_error(state);
    lua_pushcfunction(state, makeClosure);
    lua_call(state, 1, 0);
}
