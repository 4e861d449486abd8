#pragma once

#include <optional>
#include <string>

#include "system/System.hpp"

struct lua_State;

namespace lua_sf::runner {

/// The file beside a program that names its game. `luasf ship` and `luasf_add_game` write it. It has the lines
/// `name=NAME` and `folder=PATH`, and optionally `version=VERSION` and `shipped=yes`.
constexpr const char* linkFile = "luasf-game.txt";

/// The game that the host runs.
struct Game {
    /// Reads the `linkFile` of `program`. Returns nullopt if there is none.
    static std::optional<Game> linkedTo(const Path& program);

    /// The game in a folder. For a path to a script, a game whose folder is the script's.
    static Game at(const Path& folderOrScript);

    /// The folder for this game's saved files. Creates it if needed, and throws if that fails.
    [[nodiscard]] Path saveFolder() const;

    /// The folder that `require` searches first.
    [[nodiscard]] std::string moduleFolder() const;

    std::string name;
    Path folder;  ///< Absolute.
    std::string version;
    /// Whether `luasf ship` packed the game. Errors then also go to error.log and to a dialog.
    bool isShipped = false;
    /// Whether a single script is run, and not a game's folder. The working directory and Lua's search paths then stay.
    bool isLooseScript = false;
};

/// Makes `require("LuaSF.game")` work in `state`, and calls `journalWrites`. `game` must outlive the state. Raises Lua
/// errors.
void attachGame(lua_State* state, const Game& game);

/// The game that was passed to `attachGame`.
const Game& gameOf(lua_State* state);

}  // namespace lua_sf::runner
