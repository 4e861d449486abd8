// The program behind `luasf run SCRIPT [ARG...]`.
//
// Its arguments and every path that Lua opens are UTF-8. On Windows, utf8.manifest sees to that.

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <string>
#include <thread>

#include "Script.hpp"
#include "Vm.hpp"

#ifdef _WIN32
#include <windows.h>
#endif

namespace {

constexpr int usageError = 2;

// Through char8_t, because a path takes plain chars to be in the C locale's encoding on Windows.
std::string folderOf(std::string_view file) {
    const auto folder = std::filesystem::absolute(std::u8string(file.begin(), file.end())).parent_path().u8string();
    return {folder.begin(), folder.end()};
}

struct Program {
    explicit Program(std::span<char* const> words) : commandLine(words), scriptFolder(folderOf(words[1])) {}

    std::span<char* const> commandLine;
    std::string scriptFolder;
    std::thread::id scriptThread = std::this_thread::get_id();
    runner::Vm vm;
};

int exitStatus(lua_State* state) {
    if (lua_isboolean(state, 1)) return lua_toboolean(state, 1) != 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    return static_cast<int>(luaL_optinteger(state, 1, EXIT_SUCCESS));
}

/// Replaces os.exit, which would end the process while SFML's threads can still call into Lua.
int shutDownAndExit(lua_State* state) {
    const int status = exitStatus(state);
    auto& program = *static_cast<Program*>(lua_touserdata(state, lua_upvalueindex(1)));
    if (std::this_thread::get_id() == program.scriptThread) {
        program.vm.close();
        std::exit(status);
    }
    // Closing the state would destroy sounds, and that waits for the very thread we are on.
    program.vm.finishReporting();
    std::fflush(nullptr);
    std::_Exit(status);
}

int runScript(lua_State* state) {
    auto& program = *static_cast<Program*>(lua_touserdata(state, 1));

    lua_getglobal(state, LUA_OSLIBNAME);
    lua_pushvalue(state, 1);
    lua_pushcclosure(state, shutDownAndExit, 1);
    lua_setfield(state, -2, "exit");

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
