// The game's program. It opens the module `game`, and then runs main.lua just as `luasf run` does.
#include <LuaSF/Host.hpp>
#include <luaopen_game.hpp>

int main(int argc, char** argv) { return lua_sf::runHost(argc, argv, {{"game", luaopen_game}}); }
