#include "Game.hpp"

#include <fstream>

namespace lua_sf::runner {

std::optional<Game> Game::linkedTo(const Path& program) {
    const Path beside = program.parent_path();
    const Path resources = beside.parent_path() / "Resources";
    const Path& home = beside.filename() == "MacOS" && exists(resources / linkFile) ? resources : beside;
    std::ifstream file(home / linkFile);
    if (!file) return std::nullopt;

    Game game;
    game.name = toUtf8(program.stem());
    game.folder = home;
    for (std::string line; std::getline(file, line);) {
        if (line.ends_with('\r')) line.pop_back();
        const std::string value = line.substr(line.find('=') + 1);
        if (line.starts_with("name=")) game.name = value;
        if (line.starts_with("version=")) game.version = value;
        if (line.starts_with("folder=")) game.folder = weakly_canonical(home / fromUtf8(value));
        if (line.starts_with("shipped=")) game.isShipped = true;
    }
    return game;
}

Game Game::at(const Path& folderOrScript) {
    std::error_code ignored;
    Game game;
    game.isLooseScript = !is_directory(folderOrScript, ignored);
    game.folder = game.isLooseScript ? absolute(folderOrScript).parent_path() : canonical(folderOrScript);
    // `luasf` has read game.yaml, and passes the name on.
    const Path name = environment("LUASF_GAME_NAME");
    game.name = toUtf8(name.empty() ? weakly_canonical(game.folder, ignored).filename() : name);
    return game;
}

Path Game::saveFolder() const {
    Path saves = userDataFolder() / fromUtf8(name.empty() ? "LuaSF" : name);
    create_directories(saves);
    return saves;
}

// A game's folder is the working directory. It is spelled "." because its full path could contain `;` or `?`, which are
// special in Lua's search paths.
std::string Game::moduleFolder() const { return isLooseScript ? toUtf8(folder) : "."; }

}  // namespace lua_sf::runner
