// On Windows, a script may draw into a host's native window, through one SFML window at a time.

#ifdef _WIN32

#include <LuaSF.hpp>

#include <windows.h>

#include <SFML/Window.hpp>

#include "../lifecycle/Fixtures.hpp"

TEST(aNativeWindowTakesOneSfmlWindowAtATime) {
    const BareVm vm;
    CHECK_EQ(LuaSF_register(vm.state), 0);
    HWND native = CreateWindowW(L"STATIC", L"", WS_POPUP, 0, 0, 40, 30, nullptr, nullptr, nullptr, nullptr);
    lua_pushinteger(vm.state, reinterpret_cast<lua_Integer>(native));
    lua_setglobal(vm.state, "native");
    runLua(vm.state, R"(
        local handle = sf.WindowHandle.fromInteger(native)
        function isRefused()
            local made, why = pcall(sf.WindowBase.new, handle)
            return not made and why:find("cannot share a native window")
        end
        for _, class in ipairs({ sf.WindowBase, sf.Window, sf.RenderWindow }) do
            local guest <close> = class.new(handle)
            assert(isRefused() and guest:getSize() == sf.Vector2u.new(40, 30))
            guest:setTitle("guest")
            guest:close()
            guest:create(handle)
            assert(isRefused())
        end
    )");
    {
        const sf::Window hostsOwn(native);
        runLua(vm.state, "assert(isRefused())");
    }
    LuaSF_shutdown_state(vm.state);
    DestroyWindow(native);
}

int main(int argc, char** argv) { return check::runTests(argc, argv); }

#endif
