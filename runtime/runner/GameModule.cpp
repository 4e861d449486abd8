// require("LuaSF.game"). stub/LuaSF.game.d.lua describes it.

#include <LuaGlue/Protect.hpp>

#include <algorithm>
#include <cstring>
#include <vector>

#include "Game.hpp"
#include "Script.hpp"
#include "WriteJournal.hpp"

namespace lua_sf::runner {
namespace {

char gameKey;

const char* checkPath(lua_State* state) {
    std::size_t size = 0;
    const char* path = luaL_checklstring(state, 1, &size);
    luaL_argcheck(state, std::strlen(path) == size, 1, "the path has a zero byte");
    return path;
}

int pushFolder(lua_State* state, const Path& folder) {
    const auto text = folder.generic_u8string();
    lua_glue::pushText(state, std::string(text.begin(), text.end()));
    return 1;
}

/// Returns as io.open does after a failure.
int pushFailure(lua_State* state, const char* path, std::error_code error) {
    luaL_pushfail(state);
    lua_glue::pushText(state, std::string(path) + ": " + error.message());
    return 2;
}

int gameFolder(lua_State* state) {
    return lua_glue::detail::raisingExceptions(state, nullptr, [&] { return pushFolder(state, gameOf(state).folder); });
}

int gameSaveFolder(lua_State* state) {
    return lua_glue::detail::raisingExceptions(state, nullptr,
                                               [&] { return pushFolder(state, gameOf(state).saveFolder()); });
}

int listFolder(lua_State* state) {
    const char* path = lua_isnoneornil(state, 1) ? "" : checkPath(state);
    return lua_glue::detail::raisingExceptions(state, nullptr, [&] {
        std::vector<std::string> names;
        std::error_code error;
        std::filesystem::directory_iterator entry(fromUtf8(*path == '\0' ? "." : path), error);
        for (; !error && entry != std::filesystem::directory_iterator(); entry.increment(error)) {
            names.push_back(toUtf8(entry->path().filename()));
        }
        if (error) return pushFailure(state, path, error);

        std::sort(names.begin(), names.end());
        lua_glue::protect(state, 0, 1, [&](lua_State* inner) {
            lua_newtable(inner);
            lua_Integer index = 0;
            for (const std::string& name : names) {
                lua_pushstring(inner, name.c_str());
                lua_rawseti(inner, -2, ++index);
            }
        });
        return 1;
    });
}

int makeFolder(lua_State* state) {
    const char* path = checkPath(state);
    return lua_glue::detail::raisingExceptions(state, nullptr, [&] {
        std::error_code error;
        create_directories(fromUtf8(path), error);
        if (error) return pushFailure(state, path, error);
        lua_pushboolean(state, 1);
        return 1;
    });
}

int openGame(lua_State* state) {
    constexpr luaL_Reg functions[] = {{"folder", gameFolder},
                                      {"saveFolder", gameSaveFolder},
                                      {"list", listFolder},
                                      {"makeFolder", makeFolder},
                                      {nullptr, nullptr}};
    lua_newtable(state);
    luaL_setfuncs(state, functions, 0);
    lua_pushstring(state, systemName);
    lua_setfield(state, -2, "system");
    return 1;
}

}  // namespace

void joinGame(lua_State* state, const Game& game) {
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
