// Usage: script-host FOLDER MODULE [ARG]. Runs a Lua test that can take deferred errors, and must take them all.

#include "Host.hpp"

namespace {

int pushError(lua_State* state) {
    std::array<char, 512> text{};
    if (LuaSF_take_deferred_callback_error(state, text.data(), text.size()) == 0) return 0;
    lua_pushstring(state, text.data());
    return 1;
}

}  // namespace

int main(int argc, char** argv) {
    CHECK(argc == 4 && sf::PlaybackDevice::setDeviceToNull());
    Host host;
    lua_register(host.state, "takeError", pushError);
    for (int index = 1; index < argc; ++index) lua_pushstring(host.state, argv[index]);
    for (const char* name : {"argument", "module", "folder"}) lua_setglobal(host.state, name);
    host.run("package.path = folder .. '/?.lua' assert(xpcall(require, debug.traceback, module))");
}
