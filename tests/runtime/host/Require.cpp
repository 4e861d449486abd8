// A host that knows nothing of LuaSF, as a stock interpreter does. Its argument is the path of the library.

#include <lua.hpp>

#include <string>

#include "../support/Check.hpp"

int main(int argc, char** argv) {
    CHECK_EQ(argc, 2);
    // More states than a thread can have entries, each of which loads and unloads the library.
    for (int cycle = 0; cycle < 40; ++cycle) {
        lua_State* state = luaL_newstate();
        luaL_openlibs(state);
        lua_pushstring(state, argv[1]);
        lua_setglobal(state, "library");
        const bool failed = luaL_dostring(state, R"(
            package.cpath = library
            local module = require "LuaSF"
            assert(module == sf and module.Vector2f.new(3, 4).y == 4)
            shape = module.CircleShape.new(8)
        )");
        CHECK_EQ(std::string(failed ? lua_tostring(state, -1) : ""), "");
        lua_close(state);
    }
}
