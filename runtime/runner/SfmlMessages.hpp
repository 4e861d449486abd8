#pragma once

#include <string>

namespace lua_sf::runner {

/// Starts keeping the last lines that SFML writes to sf::err, for the report of a fatal error: a player cannot see
/// stderr. Call it before any thread uses SFML.
void keepSfmlMessages();

/// The lines that have been kept since `keepSfmlMessages`. Empty if there are none.
std::string lastSfmlMessages();

}  // namespace lua_sf::runner
