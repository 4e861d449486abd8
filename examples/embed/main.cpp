// The smallest host: it owns the Lua state, hands it to LuaSF, and runs the script that it is given.
#include <LuaSF.hpp>
#include <lua.hpp>

#include <cstdio>

namespace {

// Native callbacks may use the state from other threads, so every entry to Lua is announced.
bool runScript(lua_State* L, const char* path) {
    if (LuaSF_enter_state(L) == 0) return false;
    // Lets sound effects run while the script sleeps or waits for a frame.
    LuaSF_set_state_leaves_during_waits(L, 1);
    const bool succeeded = luaL_dofile(L, path) == LUA_OK;
    if (!succeeded) std::fprintf(stderr, "%s\n", lua_tostring(L, -1));
    LuaSF_leave_state(L);
    return succeeded;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::fprintf(stderr, "usage: game SCRIPT\n");
        return 2;
    }
    lua_State* L = luaL_newstate();
    if (L == nullptr) return 1;
    luaL_openlibs(L);

    const bool succeeded = LuaSF_initialize_state(L) == 0 && LuaSF_register(L) == 0 && runScript(L, argv[1]);

    LuaSF_quiesce_state(L);
    LuaSF_shutdown_state(L);
    lua_close(L);
    return succeeded ? 0 : 1;
}
