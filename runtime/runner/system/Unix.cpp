// The functions of System.hpp that are the same on macOS and Linux.
#ifndef _WIN32

#include <cstdlib>
#include <stdexcept>

#include "System.hpp"

namespace lua_sf::runner {

Path environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

Path userDataFolder() {
#ifdef __APPLE__
    constexpr const char* belowHome = "Library/Application Support";
#else
    constexpr const char* belowHome = ".local/share";
    // The XDG specification says to ignore a relative path.
    if (Path chosen = environment("XDG_DATA_HOME"); chosen.is_absolute()) return chosen;
#endif
    const Path home = environment("HOME");
    if (!home.is_absolute()) throw std::runtime_error("there is no save folder, since HOME is not set to a full path");
    return home / belowHome;
}

void printUtf8ToConsole() {}

}  // namespace lua_sf::runner

#endif
