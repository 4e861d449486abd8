// The program behind `luasf run SCRIPT [ARG...]`.
//
// Its arguments and every path that Lua opens are UTF-8. On Windows, luasf_use_utf8 sees to that.

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <thread>

#include "Effects.hpp"
#include "Script.hpp"
#include "Vm.hpp"

#ifdef _WIN32
#include <windows.h>
#endif

namespace {

constexpr int usageError = 2;

struct Program {
    explicit Program(std::span<char* const> words) : commandLine(words), scriptFolder(runner::folderOf(words[1])) {}

    std::span<char* const> commandLine;
    std::string scriptFolder;
    std::thread::id scriptThread = std::this_thread::get_id();
    runner::Vm vm;
};

/// Replaces os.exit, which would end the process while SFML's threads can still call into Lua.
int shutDownAndExit(lua_State* state) {
    const int status = runner::exitStatus(state);
    auto& program = *static_cast<Program*>(lua_touserdata(state, lua_upvalueindex(1)));
    if (std::this_thread::get_id() != program.scriptThread) program.vm.exitAtOnce(status);
    program.vm.close();
    std::exit(status);
}

int openRunner(lua_State* state) {
    lua_createtable(state, 0, 1);
    lua_pushcfunction(state, runner::loadEffect);
    lua_setfield(state, -2, "loadEffect");
    return 1;
}

int runScript(lua_State* state) {
    auto& program = *static_cast<Program*>(lua_touserdata(state, 1));
    luaL_getsubtable(state, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(state, openRunner);
    lua_setfield(state, -2, "LuaSF.runner");

    runner::setExit(state, shutDownAndExit, &program);
    runner::searchModulesIn(state, program.scriptFolder.c_str());
    runner::setArguments(state, program.commandLine);
    runner::runFile(state, program.commandLine[1], program.commandLine.subspan(2));
    return 0;
}

#ifdef _WIN32
void printUtf8ToConsole() {
    static const UINT previous = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    // The console outlives us.
    std::atexit([] {
        std::fflush(nullptr);
        SetConsoleOutputCP(previous);
    });
}
#endif

}  // namespace

int main(int argc, char** argv) {
    if (argc < 2 || *argv[1] == '\0') {
        runner::report("usage: luasf run SCRIPT [ARG...]");
        return usageError;
    }
#ifdef _WIN32
    printUtf8ToConsole();
#endif
    try {
        Program program({argv, static_cast<std::size_t>(argc)});
        return program.vm.run(runScript, &program) ? EXIT_SUCCESS : EXIT_FAILURE;
    } catch (const std::exception& error) {
        runner::report(error.what());
        return EXIT_FAILURE;
    }
}
