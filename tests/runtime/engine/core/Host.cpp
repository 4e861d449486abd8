#include <LuaGlue/Lua.hpp>

#include <cstdio>
#include <thread>
#include <utility>

#include "../../support/Check.hpp"
#include "World.hpp"

extern "C" int luaopen_core(lua_State* state);

namespace {

/// Runs a chunk in a state of its own, of which LuaGlue is told nothing, and closes that.
bool runAlone(int (*load)(lua_State*, const char*), const char* source) {
    lua_State* state = luaL_newstate();
    luaL_openlibs(state);
    luaL_requiref(state, "core", luaopen_core, 0);
    lua_pushstring(state, source);
    const bool succeeded =
        load(state, source) == LUA_OK && (lua_insert(state, -2), lua_pcall(state, 1, 0, 0)) == LUA_OK;
    if (!succeeded) std::fprintf(stderr, "%s\n", lua_tostring(state, -1));
    lua_close(state);
    return succeeded;
}

TEST(a_shared_object_and_what_it_uses_outlive_the_state) {
    CHECK(runAlone(luaL_loadstring, R"(
        local entity = core.Entity.new("survivor")
        entity:wear(core.Skin.new("a colour whose name needs the heap"))
        entity:onHit(function() return 1 end)
        core.entrust(entity))"));
    CHECK_EQ(core::entrusted().at(0)->colour(), "a colour whose name needs the heap");
    CHECK_EQ(core::entrusted().at(0)->hit(1), 0);
    core::entrusted().clear();
    CHECK(runAlone(luaL_loadstring, "core.Boss.new('another')"));
    CHECK_EQ(core::liveObjects(), 0);
}

TEST(another_thread_may_drop_the_last_pointer) {
    lua_State* state = luaL_newstate();
    luaL_openlibs(state);
    luaL_requiref(state, "core", luaopen_core, 0);
    CHECK(luaL_dostring(state, R"(
        for _ = 1, 500 do
            local entity = core.Entity.new("dropped")
            entity:wear(core.Skin.new("red"))
            core.entrust(entity)
        end)") == LUA_OK);
    std::thread other([entities = std::exchange(core::entrusted(), {})]() mutable {
        for (auto& entity : entities) entity.reset();
    });
    lua_gc(state, LUA_GCCOLLECT);
    other.join();
    for (int i = 0; i < 4; ++i) lua_gc(state, LUA_GCCOLLECT);
    CHECK_EQ(core::liveObjects(), 0);
    lua_close(state);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 2) return check::runTests(argc, argv);
    const auto loadFile = [](lua_State* state, const char* path) { return luaL_loadfile(state, path); };
    return runAlone(loadFile, argv[1]) && core::liveObjects() == 0 ? 0 : 1;
}
