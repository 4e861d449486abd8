// The host: it owns the Lua state, opens the bindings, and runs scripts/main.lua or the script that it is given.
#include <LuaSF.hpp>
#include <lua.hpp>
#include <luaopen_game.hpp>

#include <cstdio>

namespace {

int run(lua_State* state) {
    const char* script = static_cast<const char*>(lua_touserdata(state, 1));
    luaL_openlibs(state);
    luaL_requiref(state, "LuaSF", luaopen_LuaSF, 0);
    luaL_requiref(state, "game", luaopen_game, 0);

    lua_getglobal(state, "package");
    lua_pushliteral(state, GAME_SCRIPTS "/?.lua");
    lua_setfield(state, -2, "path");

    if (luaL_loadfile(state, script) != LUA_OK) return lua_error(state);
    lua_call(state, 0, 0);
    return 0;
}

int addTraceback(lua_State* state) {
    luaL_traceback(state, state, luaL_tolstring(state, 1, nullptr), 1);
    return 1;
}

}  // namespace

int main(int argc, char** argv) {
    lua_State* state = luaL_newstate();
    if (state == nullptr || LuaSF_initialize_state(state) != 0 || LuaSF_enter_state(state) == 0) return 1;

    char entry[] = GAME_SCRIPTS "/main.lua";
    lua_pushcfunction(state, addTraceback);
    lua_pushcfunction(state, run);
    lua_pushlightuserdata(state, argc > 1 ? argv[1] : entry);
    const bool succeeded = lua_pcall(state, 1, 0, 1) == LUA_OK;
    if (!succeeded) std::fprintf(stderr, "%s\n", lua_tostring(state, -1));

    LuaSF_leave_state(state);
    LuaSF_quiesce_state(state);
    LuaSF_shutdown_state(state);
    lua_close(state);
    return succeeded ? 0 : 1;
}
