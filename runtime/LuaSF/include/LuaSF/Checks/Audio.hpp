#pragma once

// SFML's audio thread reads sounds with no lock, so they are halted before a script changes what it reads.

#include <LuaGlue/Inspect.hpp>

#include <SFML/Audio.hpp>

#include <vector>

namespace lua_sf {

void requireSampleRate(unsigned int sampleRate);
void requireChannelCount(unsigned int channelCount);
void requireWholeFrames(std::uint64_t sampleCount, unsigned int channelCount);

/// Pauses a source, and returns once the audio thread has left it. Gives whether it was playing.
bool halt(sf::SoundSource& source);

/// Stops the sounds that play a buffer, or a recorder's buffer, before its samples are replaced.
template <class Sound = sf::Sound, class Samples>
void stopSounds(lua_glue::Call& call, const Samples& samples) {
    for (Sound* sound : lua_glue::usersOf<Sound>(call, samples)) {
        // `stop` rewinds and only then waits for the audio thread, which may meanwhile move on to a place that the new
        // samples do not have. The second rewind has no such rival.
        sound->stop();
        sound->stop();
    }
}

// These replace the methods of the same name. A source with nothing to play stays stopped, and offsets are clamped.
void play(lua_glue::Call& call, sf::SoundSource& source);
void stop(lua_glue::Call& call, sf::SoundSource& source);
void setPlayingOffset(sf::Sound& sound, sf::Time offset);
void setPlayingOffset(sf::SoundStream& stream, sf::Time offset);
void setLoopPoints(sf::Music& music, sf::Music::TimeSpan points);
void seek(sf::InputSoundFile& file, sf::Time offset);

// The mixer divides by zero once a source nears at the speed of sound, and casts the pitch that results to an integer.

void requireFinite(sf::Vector3f vector);
/// Sets the factor that the mixer uses: the script's, lowered to keep the source slower than sound.
void setDopplerFactor(lua_glue::Call& call, sf::SoundSource& source, float factor);
/// The script's factor.
float getDopplerFactor(lua_glue::Call& call, const sf::SoundSource& source);
void setVelocity(lua_glue::Call& call, sf::SoundSource& source, sf::Vector3f velocity);
void setListenerVelocity(sf::Vector3f velocity);

/// Before a music is opened again: one that then fails to open must not read the file that it has closed.
void closeMusic(sf::Music& music);

/// Starting a SoundBufferRecorder leaves the sounds of its buffer with none. This gives it back to them.
void rejoinRecordedSounds(lua_glue::Call& call, const sf::SoundRecorder& recorder);

void requireFileFormat(unsigned int sampleRate, unsigned int channelCount, const std::vector<sf::SoundChannel>& map);

/// The channels of the file that is open, which the class does not say. Zero if none is.
unsigned int& channelCountOf(lua_glue::Call& call, const sf::OutputSoundFile& file);

inline void noteOpened(lua_glue::Call& call, const sf::OutputSoundFile& file, bool isOpen, unsigned int channelCount) {
    channelCountOf(call, file) = isOpen ? channelCount : 0;
}

/// The capture thread would read a frame of the new width from a buffer of the old.
inline void prepareForChannels(sf::SoundRecorder& recorder, unsigned int channelCount) {
    if (channelCount != recorder.getChannelCount()) recorder.stop();
}

}  // namespace lua_sf
