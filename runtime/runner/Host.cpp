// Implements `runHost`. Arguments and all paths that Lua opens are UTF-8. On Windows, the manifest that the CMake
// function luasf_use_utf8 adds makes them so.

#include <LuaSF/Host.hpp>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <string>
#include <thread>
#include <vector>

#include "Effects.hpp"
#include "Game.hpp"
#include "Script.hpp"
#include "SfmlMessages.hpp"
#include "Vm.hpp"
#include "system/System.hpp"

namespace lua_sf {
namespace runner {
namespace {

constexpr int usageError = 2;
constexpr std::size_t mostBytesShown = 2000;

/// A script to run, and the VM that runs it.
struct Program {
    Program(const Game& game, std::span<char* const> commandLine, std::span<const HostModule> modules)
        : game(game), commandLine(commandLine), modules(modules), moduleFolder(game.moduleFolder()) {}

    const Game& game;
    std::span<char* const> commandLine;  ///< The program, the script, and the script's arguments.
    std::span<const HostModule> modules;
    std::string moduleFolder;
    std::thread::id scriptThread = std::this_thread::get_id();
    Vm vm;
};

/// Replaces os.exit, which would end the process while SFML's threads can still call into Lua.
int shutDownAndExit(lua_State* state) {
    const int status = exitStatus(state);
    auto& program = *static_cast<Program*>(lua_touserdata(state, lua_upvalueindex(1)));
    if (std::this_thread::get_id() != program.scriptThread) program.vm.exitAtOnce(status);
    program.vm.close();
    std::exit(status);
}

int openRunner(lua_State* state) {
    lua_createtable(state, 0, 2);
    lua_pushcfunction(state, sendToEffect);
    lua_setfield(state, -2, "send");
    lua_pushcfunction(state, loadEffect);
    lua_setfield(state, -2, "loadEffect");
    return 1;
}

int runScript(lua_State* state) {
    auto& program = *static_cast<Program*>(lua_touserdata(state, 1));
    preload(state, "LuaSF.runner", openRunner);
    attachGame(state, program.game);
    setExit(state, shutDownAndExit, &program);
    if (!program.game.isLooseScript) forgetSearchPaths(state);
    searchModulesIn(state, program.moduleFolder.c_str());
    setArguments(state, program.commandLine);
    for (const HostModule& module : program.modules) {
        luaL_requiref(state, module.name, module.open, 0);
        lua_pop(state, 1);
    }
    runFile(state, program.commandLine[1], program.commandLine.subspan(2));
    return 0;
}

/// Reports an error that ends the program, and returns the text for the player's dialog.
std::string reportFatal(const Game& game, std::string error) {
    if (const std::string messages = lastSfmlMessages(); !messages.empty()) {
        error += "\nSFML's last messages:\n" + messages;
    }
    report(error.c_str(), Logging::Always);
    // A dialog must fit on the screen, and the cut must not split a character.
    std::size_t shown = (std::min)(error.size(), mostBytesShown);
    while (shown > 0 && (error[shown] & 0xC0) == 0x80) --shown;
    std::string text = game.name + " has stopped because of an error.\n\n" + error.substr(0, shown);
    if (const std::string log = errorLogPath(); !log.empty()) text += "\n\nThis is also in " + log;
    return text;
}

/// Reports that there is no game to run, and returns the exit status. A developer gets the usage of `luasf run`, and a
/// player who has moved the program gets the reason.
int explainUsage(const Path& program) {
    const std::string name = toUtf8(program.stem());
    if (name == "luasf-run") {
        report("usage: luasf run (SCRIPT | FOLDER) [ARG...]");
    } else {
        const std::string text = name + " cannot find its game, since " + linkFile +
                                 " is not beside it. Unpack the whole archive, and keep its files together.";
        report(text.c_str());
        showError(name, text);
    }
    return usageError;
}

int run(std::vector<char*> commandLine, std::span<const HostModule> modules) {
    const Path programFile = programPath(commandLine[0]);
    std::optional<Game> game = Game::linkedTo(programFile);
    if (game) {
        commandLine.insert(commandLine.begin() + 1, nullptr);  // The script's place, filled in below.
    } else if (commandLine.size() > 1 && *commandLine[1] != '\0') {
        game = Game::at(fromUtf8(commandLine[1]));
    } else {
        return explainUsage(programFile);
    }
    if (game->isShipped) {
        logErrorsOf(*game);
        keepSfmlMessages();
    }

    std::string forPlayer;
    std::string entry = "main.lua";
    std::string self = toUtf8(programFile);
    try {
        if (!game->isLooseScript) {
            std::filesystem::current_path(game->folder);
            commandLine[0] = self.data();
            commandLine[1] = entry.data();
        }
        Program program(*game, commandLine, modules);
        std::string error;
        if (program.vm.run(runScript, &program, &error)) return EXIT_SUCCESS;
        forPlayer = reportFatal(*game, error);
    } catch (const std::exception& error) {
        forPlayer = reportFatal(*game, error.what());
    }
    // The VM is closed by now, so no window of the game covers the dialog.
    if (game->isShipped) showError(game->name, forPlayer);
    return EXIT_FAILURE;
}

}  // namespace
}  // namespace runner

int runHost(int argc, char** argv, std::initializer_list<HostModule> modules) {
    if (argc < 1) return runner::usageError;
    runner::printUtf8ToConsole();
    try {
        return runner::run({argv, argv + argc}, {modules.begin(), modules.size()});
    } catch (const std::exception& error) {
        runner::report(error.what());
        return EXIT_FAILURE;
    }
}

}  // namespace lua_sf
