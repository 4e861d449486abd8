// luasf-run: the program that `luasf run` starts, and that ships with every game that has no C++.

#include <LuaSF/Host.hpp>

int main(int argc, char** argv) { return lua_sf::runHost(argc, argv); }
