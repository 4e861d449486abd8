// Closed shortcuts change no result, so only this shows that they are open on the Lua that we build.

#include <LuaGlue/Stack.hpp>
#include <LuaSF.hpp>

#include <cstdlib>

#include "../lifecycle/Fixtures.hpp"

TEST(shortcutsAreOpenUnlessTheEnvironmentClosesThem) {
    const BareVm vm;
    CHECK(!lua_glue::detail::layoutIsKnown);
    CHECK_EQ(LuaSF_register(vm.state), 0);
    CHECK_EQ(lua_glue::detail::layoutIsKnown.load(), std::getenv("LUAGLUE_NO_SHORTCUTS") == nullptr);
    runLua(vm.state, R"(
        local vertex, shape = sf.Vertex.new(), sf.CircleShape.new(2)
        vertex.position.x, vertex.color.r = 3, 7
        shape:move(-vertex.position + sf.Vector2f.new(0, 4))
        assert(shape:getPosition():length() == 5 and vertex.color.r == 7 and shape:getRadius() == 2)
    )");
    LuaSF_shutdown_state(vm.state);
}

int main(int argc, char** argv) { return check::runTests(argc, argv); }
