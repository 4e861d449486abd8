#pragma once

// What keeps scripts and SFML's audio threads out of each other's way.

#include <LuaSF.hpp>

#include <SFML/Audio/SoundStream.hpp>

namespace lua_sf {

/// Sets or clears an effect while the source may be playing. SFML's own setter destroys the old effect even if the
/// audio thread is inside it.
LUASF_API void setEffect(sf::SoundSource& source, sf::SoundSource::EffectProcessor effect);

/// Stops a stream before SoundStream::initialize changes its format, or throws if SFML cannot play that format.
LUASF_API void prepareToInitialize(sf::SoundStream& stream, unsigned int channelCount, unsigned int sampleRate,
                                   const std::vector<sf::SoundChannel>& channelMap);

/// Throws inside a callback on an audio thread.
LUASF_API void refuseOnAudioThread();

}  // namespace lua_sf
