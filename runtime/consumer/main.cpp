// A minimal host, built to test that a package links and runs. It sets up a state, runs one script, and shuts down.
#include <LuaSF.hpp>
#include <lua.hpp>

#include <cstdio>

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    lua_State* L = luaL_newstate();
    if (L == nullptr) return 1;
    luaL_openlibs(L);
    if (LuaSF_register(L) != 0 || LuaSF_enter_state(L) == 0) return 1;

    const bool failed = luaL_dofile(L, argv[1]);
    if (failed) std::fprintf(stderr, "%s\n", lua_tostring(L, -1));

    LuaSF_leave_state(L);
    LuaSF_quiesce_state(L);
    LuaSF_shutdown_state(L);
    lua_close(L);
    return failed ? 1 : 0;
}
