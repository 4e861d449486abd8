#include "calls/ProtectedCall.hpp"

#include <LuaGlue/Finalizers.hpp>
#include <LuaGlue/Protect.hpp>

#include "objects/QuickStack.hpp"

#include <cstring>

namespace lua_glue::detail {
namespace {

/// The registry key of the table of spare coroutines, which start at index 1. Indices 0 and -1 hold preallocated error
/// messages.
RegistryKey sparesKey;
constexpr lua_Integer closedErrorIndex = 0;
constexpr lua_Integer overflowErrorIndex = -1;

/// Adds a spare coroutine to the table, and returns it.
int makeSpare(lua_State* state) {
    if (lua_rawgetp(state, LUA_REGISTRYINDEX, &sparesKey) == LUA_TNIL) {
        lua_newtable(state);
        // Too long for Lua to intern, so `raise` can recognize this string by its address.
        lua_pushliteral(state, "the running coroutine was closed inside a native call");
        lua_rawseti(state, -2, closedErrorIndex);
        // lua_resume creates this string outside protected mode. Keeping it interned means that doing so cannot fail.
        lua_pushliteral(state, "C stack overflow");
        lua_rawseti(state, -2, overflowErrorIndex);
        lua_pushvalue(state, -1);
        lua_rawsetp(state, LUA_REGISTRYINDEX, &sparesKey);
    }
    lua_newthread(state);
    lua_pushvalue(state, -1);
    lua_rawseti(state, -3, static_cast<lua_Integer>(lua_rawlen(state, -3)) + 1);
    return 1;
}

lua_State* findIdleSpare(lua_State* state) noexcept {
    const bool hasSpares = lua_rawgetp(state, LUA_REGISTRYINDEX, &sparesKey) == LUA_TTABLE;
    lua_State* spare = nullptr;
    lua_Debug frame;
    for (lua_Integer index = 1; hasSpares; ++index) {
        lua_rawgeti(state, -1, index);
        spare = lua_tothread(state, -1);
        lua_pop(state, 1);
        if (!spare || lua_getstack(spare, 0, &frame) == 0) break;
    }
    lua_pop(state, 1);
    return spare;
}

/// Returns an idle spare coroutine, and creates one if necessary. If memory runs out, returns null with the error on
/// top of the stack.
lua_State* takeSpare(lua_State* state) noexcept {
    if (lua_State* spare = findIdleSpare(state)) return spare;
    // The collector is paused, because a finalizer that ran during the allocation could close `state`.
    const bool wasCollecting = lua_gc(state, LUA_GCISRUNNING) == 1;
    if (wasCollecting) lua_gc(state, LUA_GCSTOP);
    lua_pushcfunction(state, makeSpare);
    const bool made = lua_pcall(state, 0, 1, 0) == LUA_OK;
    if (wasCollecting) lua_gc(state, LUA_GCRESTART);
    if (!made) return nullptr;
    lua_State* spare = lua_tothread(state, -1);
    lua_pop(state, 1);
    return spare;
}

/// Copies the host's extra space and debug hook from `state` to `spare`. The hook may be what stops endless loops.
void copyHostSettings(lua_State* state, lua_State* spare) noexcept {
    std::memcpy(lua_getextraspace(spare), lua_getextraspace(state), LUA_EXTRASPACE);
    if (lua_gethook(spare) == lua_gethook(state) && lua_gethookmask(spare) == lua_gethookmask(state) &&
        lua_gethookcount(spare) == lua_gethookcount(state)) {
        return;
    }
    lua_sethook(spare, lua_gethook(state), lua_gethookmask(state), lua_gethookcount(state));
}

struct SpareCall {
    int results;
    bool returned = false;
    bool succeeded = false;
};

/// The body of a spare coroutine. Takes the function, its arguments and the SpareCall.
int runOnSpare(lua_State* spare) {
    SpareCall& call = *static_cast<SpareCall*>(lua_touserdata(spare, -1));
    lua_pop(spare, 1);
    call.succeeded = lua_pcall(spare, lua_gettop(spare) - 1, call.results, 0) == LUA_OK;
    call.returned = true;
    return lua_gettop(spare);
}

void pushClosedError(lua_State* state) noexcept {
    if (lua_rawgetp(state, LUA_REGISTRYINDEX, &sparesKey) == LUA_TNIL) return;
    lua_rawgeti(state, -1, closedErrorIndex);
    lua_remove(state, -2);
}

/// Replaces the function and its arguments with the error on top of the stack, and returns false.
bool failWithTop(lua_State* state, int arguments) noexcept {
    lua_replace(state, -arguments - 2);
    lua_pop(state, arguments);
    return false;
}

bool callOnSpare(lua_State* state, int arguments, int results) noexcept {
    lua_State* spare = takeSpare(state);
    if (!spare) return failWithTop(state, arguments);
    if (lua_checkstack(spare, arguments + results + 3) == 0) {
        lua_rawgetp(state, LUA_REGISTRYINDEX, &sparesKey);
        lua_rawgeti(state, -1, overflowErrorIndex);
        lua_remove(state, -2);
        return failWithTop(state, arguments);
    }
    copyHostSettings(state, spare);

    SpareCall call{results};
    lua_pushcfunction(spare, runOnSpare);
    lua_xmove(state, spare, arguments + 1);
    lua_pushlightuserdata(spare, &call);
    int count = 0;
    const int status = lua_resume(spare, state, arguments + 2, &count);
    if (call.returned) {
        lua_xmove(spare, state, count);
        return call.succeeded;
    }
    if (status == LUA_OK) {
        pushClosedError(state);
    } else {
        lua_xmove(spare, state, 1);
    }
    lua_closethread(spare, state);
    lua_settop(spare, 0);
    return false;
}

int describeError(lua_State* state) {
    luaL_tolstring(state, 1, nullptr);
    return 1;
}

}  // namespace

bool protectedCall(lua_State* state, int arguments, int results) noexcept {
    const bool isMainThread = lua_pushthread(state) == 1;
    quick::pop(state);
    return isMainThread ? lua_pcall(state, arguments, results, 0) == LUA_OK : callOnSpare(state, arguments, results);
}

std::string_view errorText(lua_State* state) noexcept {
    lua_pushcfunction(state, describeError);
    lua_insert(state, -2);
    static_cast<void>(protectedCall(state, 1, 1));
    return lua_type(state, -1) == LUA_TSTRING ? lua_tostring(state, -1) : "an error that is not a string";
}

int raise(lua_State* state) {
    if (lua_type(state, -1) != LUA_TSTRING || lua_checkstack(state, 2) == 0) return lua_error(state);
    pushClosedError(state);
    const bool wasClosed = lua_topointer(state, -1) == lua_topointer(state, -2);
    const bool isMainThread = lua_pushthread(state) == 1;
    lua_pop(state, 2);
    // Lua's collector never runs again after a coroutine has closed itself inside a finalizer.
    if (wasClosed && !isMainThread && !isRunningFinalizer(state)) lua_closethread(state, state);
    return lua_error(state);
}

}  // namespace lua_glue::detail
