#pragma once

#include <SFML/Audio/SoundSource.hpp>

#include <cstddef>

namespace lua_sf {

/// The number of live sound sources in the process that have been given an effect. The mixer runs a source's effect
/// even while the source is stopped.
std::size_t countEffectSources();

/// Whether the source's effect may still be producing a tail, such as an echo after the sound has ended. That is
/// assumed if it has had audible output within the last second, and audible input within the last ten.
bool hasTail(const sf::SoundSource& source);

/// While `keepsTail` is false, `hasTail` is false for this source. It is false from a script's `stop` to its next
/// `play`.
void setKeepsTail(const sf::SoundSource& source, bool keepsTail);

}  // namespace lua_sf
