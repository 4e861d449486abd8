// A native module through which scripts act like SFML's threads and watch the runner shut down.

#include <LuaGlue/Lua.hpp>
#include <LuaGlue/Session.hpp>
#include <LuaGlue/Wait.hpp>

#include <chrono>
#include <cstdio>
#include <thread>

using lua_glue::Session;

namespace {

int deferError(lua_State* state) {
    const char* message = luaL_checkstring(state, 1);
    Session::of(state)->deferError("probe", message);
    return 0;
}

int isShutDown(lua_State* state) {
    lua_pushboolean(state, Session::of(state) == nullptr ? 1 : 0);
    return 1;
}

/// Keeps the VM, for many of the runner's polling periods.
int sleepASecond(lua_State* /*state*/) {
    std::this_thread::sleep_for(std::chrono::seconds(1));
    return 0;
}

/// Calls a function on another thread if that thread can enter during a wait. Returns whether it did.
int callDuringWait(lua_State* state) {
    lua_State* own = lua_newthread(state);
    lua_pushvalue(state, 1);
    lua_xmove(state, own, 1);

    bool called = false;
    {
        const auto session = Session::of(state);
        const lua_glue::WaitScope wait(state);
        std::thread([&] {
            const lua_glue::TryCallbackScope scope(*session);
            called = scope.active() && lua_pcall(own, 0, 0, 0) == LUA_OK;
        }).join();
    }
    lua_pushboolean(state, called ? 1 : 0);
    return 1;
}

int announceQuiesce(lua_State* state) {
    Session* session = Session::of(state).get();
    session->onQuiesce(session, [session] {
        std::puts("quiesced");
        session->deferError("probe", "at quiesce");
    });
    return 0;
}

}  // namespace

#ifdef _WIN32
#define PROBE_API __declspec(dllexport)
#else
#define PROBE_API
#endif

extern "C" PROBE_API int luaopen_probe(lua_State* state) {
    constexpr luaL_Reg functions[] = {{"deferError", deferError},           {"isShutDown", isShutDown},
                                      {"sleepASecond", sleepASecond},       {"callDuringWait", callDuringWait},
                                      {"announceQuiesce", announceQuiesce}, {nullptr, nullptr}};
    luaL_newlib(state, functions);
    return 1;
}
