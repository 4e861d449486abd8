#include <LuaGlue/Lua.hpp>

#include <cstdio>
#include <thread>
#include <utility>

#include "../../support/AllocationCount.hpp"
#include "../../support/Check.hpp"
#include "Codecs.hpp"
#include "Data.hpp"
#include "Scripting.hpp"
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

// This file sees none of the generated code.
TEST(values_and_generated_code_share_codecs_and_classes) {
    lua_State* state = luaL_newstate();
    luaL_openlibs(state);
    luaL_requiref(state, "core", luaopen_core, 0);
    const lua_glue::StateView lua(state);
    CHECK_EQ(lua["core"]["add"](Vec3{1, 2, 3}, Vec3{1, 1, 1}).get<Vec3>().z, 4);
    core::Lamp lamp;
    lua["lamps"] = std::vector<core::Lamp*>{&lamp};
    lua["bytes"] = core::Octets{7, 8};
    const lua_glue::CallResult result = lua.script(R"(
        local report = core.visitLamps(lamps, function(lamp, glow) lamp.glow = glow return { lamp.glow } end)
        return report[1], bytes:first())");
    CHECK_EQ(result.error(), "");
    CHECK(lamp.glow == core::Glow::Bright && result.get<core::Glow>() == core::Glow::Bright && result.get<int>(1) == 7);
    CHECK(!MakeObject(lua, 2).is<core::Glow>());
    lua_close(state);
}

struct Warehouse : core::Store {};

TEST(a_registered_class_writes_through_to_the_containers_of_its_generated_base) {
    lua_State* state = luaL_newstate();
    luaL_openlibs(state);
    luaL_requiref(state, "core", luaopen_core, 0);
    const lua_glue::StateView lua(state);
    lua_glue::BindBase<Warehouse, core::Store>(lua_glue::BindClass<Warehouse>(lua.globals(), "Warehouse"));
    Warehouse warehouse;
    lua["warehouse"] = &warehouse;
    CHECK_EQ(lua.script("warehouse.grid[2][1] = 7").error(), "");
    CHECK_EQ(warehouse.grid[1][0], 7);
    lua_close(state);
}

/// How often C++ allocates during some calls on a tree whose nodes all link to each other.
std::size_t allocationsInTreeOf(int children) {
    lua_State* state = luaL_newstate();
    luaL_openlibs(state);
    luaL_requiref(state, "core", luaopen_core, 0);
    lua_pushinteger(state, children);
    lua_setglobal(state, "children");
    CHECK(luaL_dostring(state, R"(
        local root, child = core.Node.new()
        for _ = 1, children do
            child = core.Node.new()
            root:addChild(child)
            child:setParent(root)
        end
        collectgarbage("stop")
        return function()
            child:move(1)
            root:move(1)
            child:setParent(root)
            root:removeChild(child)
            root:addChild(child)
            child:onClick(function() return child:parent():position() end)
            child:click()
        end)") == LUA_OK);
    lua_pushvalue(state, -1);
    CHECK(lua_pcall(state, 0, 0, 0) == LUA_OK);
    const std::size_t before = check::allocationCount();
    CHECK(lua_pcall(state, 0, 0, 0) == LUA_OK);
    const std::size_t count = check::allocationCount() - before;
    lua_close(state);
    return count;
}

// A call that follows links has to list them, and a longer list takes more allocations.
TEST(a_call_costs_the_same_however_much_is_linked) { CHECK_EQ(allocationsInTreeOf(3000), allocationsInTreeOf(3)); }

}  // namespace

int main(int argc, char** argv) {
    if (argc < 2) return check::runTests(argc, argv);
    const auto loadFile = [](lua_State* state, const char* path) { return luaL_loadfile(state, path); };
    return runAlone(loadFile, argv[1]) && core::liveObjects() == 0 ? 0 : 1;
}
