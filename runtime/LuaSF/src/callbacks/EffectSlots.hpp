#pragma once

#include <SFML/Audio/SoundSource.hpp>

#include <cstddef>

namespace lua_sf {

/// How many sources of the process have been given an effect. The mixer runs each, also while it is stopped.
std::size_t countEffectSources();

/// Whether the effect of a source may still be making a tail: it has made sound within the last second, and had sound
/// to work on within the last ten.
bool hasTail(const sf::SoundSource& source);

/// A source that the script has stopped has no tail to wait for, until it plays again.
void setKeepsTail(const sf::SoundSource& source, bool keepsTail);

}  // namespace lua_sf
