// The Lua module `LuaSF.game`, which stub/LuaSF.game.d.lua documents.

#include <LuaGlue/Filesystem.hpp>
#include <LuaGlue/LuaGlue.hpp>

#include <algorithm>
#include <vector>

#include "Game.hpp"
#include "Script.hpp"
#include "WriteJournal.hpp"

namespace lua_sf::runner {
namespace {

char gameKey;

/// The results of a file operation in the style of io.open: `value`, or nil and a message.
template <class T>
lua_glue::MultipleResults valueOrError(lua_glue::StateView lua, const Path& path, std::error_code error,
                                       const T& value) {
    if (error) return {lua_glue::nil, MakeObject(lua, toUtf8(path) + ": " + error.message())};
    return {MakeObject(lua, value)};
}

lua_glue::MultipleResults listFolder(lua_glue::StateView lua, const std::optional<Path>& given) {
    const Path path = given && !given->empty() ? *given : ".";
    std::vector<std::string> names;
    std::error_code error;
    std::filesystem::directory_iterator entry(path, error);
    for (; !error && entry != std::filesystem::directory_iterator(); entry.increment(error)) {
        names.push_back(toUtf8(entry->path().filename()));
    }
    std::sort(names.begin(), names.end());
    return valueOrError(lua, path, error, names);
}

lua_glue::MultipleResults makeFolder(lua_glue::StateView lua, const Path& path) {
    std::error_code error;
    create_directories(path, error);
    return valueOrError(lua, path, error, true);
}

/// The path in UTF-8, with forward slashes on every system.
std::string toGenericUtf8(const Path& folder) {
    const auto text = folder.generic_u8string();
    return {text.begin(), text.end()};
}

int openGame(lua_State* state) {
    return lua_glue::detail::raisingExceptions(state, nullptr, [state, &game = gameOf(state)] {
        const lua_glue::Table module = lua_glue::StateView(state).create_table_with("system", systemName);
        module["folder"] = [&game] { return toGenericUtf8(game.folder); };
        module["saveFolder"] = [&game] { return toGenericUtf8(game.saveFolder()); };
        module["list"] = listFolder;
        module["makeFolder"] = makeFolder;
        return module.push(state);
    });
}

}  // namespace

void attachGame(lua_State* state, const Game& game) {
    lua_pushlightuserdata(state, const_cast<Game*>(&game));
    lua_rawsetp(state, LUA_REGISTRYINDEX, &gameKey);
    preload(state, "LuaSF.game", openGame);
    journalWrites(state);
}

const Game& gameOf(lua_State* state) {
    lua_rawgetp(state, LUA_REGISTRYINDEX, &gameKey);
    const auto* game = static_cast<const Game*>(lua_touserdata(state, -1));
    lua_pop(state, 1);
    return *game;
}

}  // namespace lua_sf::runner
