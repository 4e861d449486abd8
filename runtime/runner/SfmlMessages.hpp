#pragma once

#include <string>

namespace lua_sf::runner {

/// SFML's exceptions name neither the file nor the reason. Those go to sf::err, which a player cannot see, so from now
/// on its last lines are kept too. Call it before any thread uses SFML.
void keepSfmlMessages();

/// The lines that were kept, or nothing.
std::string lastSfmlMessages();

}  // namespace lua_sf::runner
