#pragma once

// Functions that change a sound source without racing with SFML's audio thread.

#include <LuaSF.hpp>

#include <SFML/Audio/SoundStream.hpp>

namespace lua_sf {

/// Sets the effect of `source`, or clears it if `effect` is empty. Unlike `SoundSource::setEffectProcessor`, this is
/// safe while the source plays: the old effect is destroyed only after the audio thread has returned from it.
LUASF_API void setEffect(sf::SoundSource& source, sf::SoundSource::EffectProcessor effect);

/// Call before `SoundStream::initialize`. Throws if SFML cannot play the given format, and otherwise stops the stream
/// so that the audio thread does not read it while its format changes.
LUASF_API void prepareToInitialize(sf::SoundStream& stream, unsigned int channelCount, unsigned int sampleRate,
                                   const std::vector<sf::SoundChannel>& channelMap);

/// Throws if called from a Lua callback on an audio thread. It guards the SFML functions that wait for that thread, and
/// would therefore deadlock.
LUASF_API void refuseOnAudioThread();

}  // namespace lua_sf
