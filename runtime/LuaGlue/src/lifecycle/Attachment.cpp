#include "Attachment.hpp"

#include <LuaGlue/Finalizers.hpp>

#include <new>

#include "Directory.hpp"

namespace lua_glue::lifecycle {
namespace {

detail::RegistryKey sentinelKey;
detail::RegistryKey sessionTableKey;

/// A userdata that stays in the registry, so Lua finalizes it only in lua_close, after everything created later.
struct Sentinel {
    std::shared_ptr<LiveSession> session;
    bool finalized = false;

    [[nodiscard]] bool isRunning() const noexcept { return session && !session->isShutDown(); }
};

int finalizeSentinel(lua_State* state) {
    auto& sentinel = *static_cast<Sentinel*>(lua_touserdata(state, 1));
    sentinel.finalized = true;
    if (sentinel.session) sentinel.session->close();
    sentinel.session.reset();
    return 0;
}

/// Returns the state's sentinel, or null if there is none and a finalizer is running. May raise a Lua error.
Sentinel* findOrCreateSentinel(lua_State* state) {
    if (lua_rawgetp(state, LUA_REGISTRYINDEX, &sentinelKey) == LUA_TUSERDATA) {
        return static_cast<Sentinel*>(lua_touserdata(state, -1));
    }
    if (detail::isRunningFinalizer(state)) return nullptr;

    auto* sentinel = new (lua_newuserdatauv(state, sizeof(Sentinel), 0)) Sentinel;
    detail::setFinalizer(state, finalizeSentinel);
    lua_rawsetp(state, LUA_REGISTRYINDEX, &sentinelKey);
    return sentinel;
}

/// The part of `attach` that can raise a Lua error. Takes the thread and the Restart flag, and returns the sentinel or
/// nothing.
int prepareState(lua_State* state) {
    Sentinel* sentinel = findOrCreateSentinel(state);
    if (sentinel == nullptr || sentinel->finalized) return 0;

    if (!sentinel->isRunning()) {
        if (sentinel->session && lua_toboolean(state, 2) == 0) return 0;
        lua_newtable(state);
        // That allocation may have run a finalizer that started the session.
        if (!sentinel->isRunning()) lua_rawsetp(state, LUA_REGISTRYINDEX, &sessionTableKey);
    }
    pushSessionTable(state);
    lua_pushvalue(state, 1);
    lua_pushboolean(state, 1);
    lua_rawset(state, -3);

    lua_pushlightuserdata(state, sentinel);
    return 1;
}

Sentinel* prepareProtected(lua_State* thread, lua_State* mainState, Restart restart) noexcept {
    // A suspended or failed coroutine cannot make calls.
    lua_State* caller = lua_status(thread) == LUA_OK ? thread : mainState;
    if (lua_checkstack(caller, 3) == 0) return nullptr;

    lua_pushcfunction(caller, prepareState);
    lua_pushthread(thread);
    lua_xmove(thread, caller, 1);
    lua_pushboolean(caller, restart == Restart::Yes ? 1 : 0);
    void* sentinel = lua_pcall(caller, 2, 1, 0) == LUA_OK ? lua_touserdata(caller, -1) : nullptr;
    lua_pop(caller, 1);
    return static_cast<Sentinel*>(sentinel);
}

}  // namespace

std::shared_ptr<LiveSession> attach(lua_State* thread, Restart restart) noexcept {
    if (auto listed = directory::find(thread)) return listed;

    lua_State* mainState = thread != nullptr ? mainStateOf(thread) : nullptr;
    Sentinel* sentinel = mainState != nullptr ? prepareProtected(thread, mainState, restart) : nullptr;
    if (sentinel == nullptr) return nullptr;

    try {
        if (!sentinel->isRunning()) sentinel->session = std::make_shared<LiveSession>(mainState);
        directory::add(mainState, *sentinel->session);
        directory::add(thread, *sentinel->session);
        return sentinel->session;
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}

void pushSessionTable(lua_State* state) noexcept { lua_rawgetp(state, LUA_REGISTRYINDEX, &sessionTableKey); }

void dropSessionTable(lua_State* state) noexcept {
    if (lua_checkstack(state, 1) == 0) return;
    lua_pushnil(state);
    lua_rawsetp(state, LUA_REGISTRYINDEX, &sessionTableKey);
}

lua_State* mainStateOf(lua_State* thread) noexcept {
    if (lua_checkstack(thread, 1) == 0) return nullptr;
    lua_rawgeti(thread, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    lua_State* mainState = lua_tothread(thread, -1);
    lua_pop(thread, 1);
    return mainState;
}

}  // namespace lua_glue::lifecycle
