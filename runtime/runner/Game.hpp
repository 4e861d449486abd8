#pragma once

#include <optional>
#include <string>

#include "system/System.hpp"

struct lua_State;

namespace lua_sf::runner {

/// `luasf` writes this file beside a game's program: lines `name=NAME`, `folder=PATH`, and maybe `version=VERSION` and
/// `shipped=yes`.
constexpr const char* linkFile = "luasf-game.txt";

struct Game {
    /// The game that a program's link file names, if the program has that file.
    static std::optional<Game> linkedTo(const Path& program);

    /// The game in a folder, or the one that a script stands for.
    static Game at(const Path& folderOrScript);

    /// Creates the folder if need be. Throws.
    [[nodiscard]] Path saveFolder() const;

    /// Where `require` looks first.
    [[nodiscard]] std::string moduleFolder() const;

    std::string name;
    Path folder;  ///< Absolute.
    std::string version;
    bool isShipped = false;
    /// A script that was named by itself keeps the current folder.
    bool isLooseScript = false;
};

/// Gives a state the module `LuaSF.game`. `game` must outlive the state. Raises Lua errors.
void joinGame(lua_State* state, const Game& game);

/// The game that `joinGame` gave the state.
const Game& gameOf(lua_State* state);

}  // namespace lua_sf::runner
