#include <LuaGlue/Opaque.hpp>

#include <cstring>
#include <new>

namespace lua_glue::detail {
namespace {

/// The memory of an opaque pointer's userdata.
struct OpaqueData {
    const void* address;
    OpaqueType type;
};

RegistryKey opaqueMetatableKey;

/// The opaque pointer at `index`, or null for any other value. Needs two free stack slots.
const OpaqueData* opaqueAt(lua_State* state, int index) noexcept {
    if (lua_type(state, index) != LUA_TUSERDATA || lua_getmetatable(state, index) == 0) return nullptr;
    lua_rawgetp(state, LUA_REGISTRYINDEX, &opaqueMetatableKey);
    const bool isOurs = lua_rawequal(state, -1, -2) != 0;
    lua_pop(state, 2);
    return isOurs ? static_cast<const OpaqueData*>(lua_touserdata(state, index)) : nullptr;
}

int compareOpaque(lua_State* state) {
    const OpaqueData* left = opaqueAt(state, 1);
    const OpaqueData* right = opaqueAt(state, 2);
    const bool isSame =
        left && right && left->address == right->address && std::strcmp(left->type.name, right->type.name) == 0;
    lua_pushboolean(state, static_cast<int>(isSame));
    return 1;
}

int describeOpaque(lua_State* state) {
    const OpaqueData* block = opaqueAt(state, 1);
    luaL_argexpected(state, block, 1, "opaque pointer");
    lua_pushfstring(state, "%s: %p", block->type.name, block->address);
    return 1;
}

void pushOpaqueMetatable(lua_State* state) {
    if (lua_rawgetp(state, LUA_REGISTRYINDEX, &opaqueMetatableKey) == LUA_TTABLE) return;
    lua_pop(state, 1);
    static constexpr luaL_Reg functions[] = {{"__eq", compareOpaque}, {"__tostring", describeOpaque}, {}};
    lua_createtable(state, 0, 3);
    luaL_setfuncs(state, functions, 0);
    lua_pushboolean(state, 0);
    lua_setfield(state, -2, "__metatable");
    lua_pushvalue(state, -1);
    lua_rawsetp(state, LUA_REGISTRYINDEX, &opaqueMetatableKey);
}

}  // namespace

Match matchOpaque(lua_State* state, int index, OpaqueType type, Why* why) {
    reserveStack(state, 2);
    const OpaqueData* block = opaqueAt(state, index);
    if (!block) return expected(why, type.name, state, index);
    if (std::strcmp(block->type.name, type.name) != 0) {
        return refuse(why, "expected %s, got %s", type.name, block->type.name);
    }
    return block->type.isConst && !type.isConst ? refuse(why, "the %s is read-only", type.name) : Match::Exact;
}

void* readOpaque(lua_State* state, int index) {
    reserveStack(state, 2);
    const OpaqueData* block = opaqueAt(state, index);
    if (!block) fail("a pointer changed in use");
    return const_cast<void*>(block->address);
}

void pushOpaque(lua_State* state, OpaqueType type, const void* address) {
    if (!address) return lua_pushnil(state);
    luaL_checkstack(state, 3, nullptr);
    new (lua_newuserdatauv(state, sizeof(OpaqueData), 0)) OpaqueData{address, type};
    pushOpaqueMetatable(state);
    lua_setmetatable(state, -2);
}

}  // namespace lua_glue::detail
