// The program behind `luasf run`, and that of every shipped game without C++.

#include <LuaSF/Host.hpp>

int main(int argc, char** argv) { return lua_sf::runHost(argc, argv); }
