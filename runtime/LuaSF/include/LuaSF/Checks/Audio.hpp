#pragma once

// Preconditions and safe replacements for SFML's audio functions. SFML's audio thread reads sounds without a lock, so a
// source is paused, and that thread waited for, before a script changes what the thread reads.

#include <LuaGlue/Inspect.hpp>

#include <SFML/Audio.hpp>

#include <vector>

namespace lua_sf {

/// Throws if the rate is too high for SFML's resampler.
void requireSampleRate(unsigned int sampleRate);
/// Throws if there are more channels than SFML's mixer supports.
void requireChannelCount(unsigned int channelCount);
/// Throws unless the samples divide evenly among the channels. Zero channels mean that no file is open, which throws
/// too.
void requireWholeFrames(std::uint64_t sampleCount, unsigned int channelCount);

/// Stops every sound that plays `samples`, before the samples are replaced. `samples` is a SoundBuffer, or a recorder
/// that owns one.
template <class Sound = sf::Sound, class Samples>
void stopSounds(lua_glue::Call& call, const Samples& samples) {
    for (Sound* sound : lua_glue::usersOf<Sound>(call, samples)) {
        // `stop` rewinds first and then waits for the audio thread, which may meanwhile advance the cursor past the end
        // of the new samples. The second `stop` rewinds again, after that thread has left the sound.
        sound->stop();
        sound->stop();
    }
}

/// Replaces `SoundSource::play`, and keeps the source from the garbage collector while it plays. A source with nothing
/// to play stays stopped.
void play(lua_glue::Call& call, sf::SoundSource& source);
/// Replaces `SoundSource::stop`. A stream is paused first, so that it is not rewound while the audio thread reads it.
void stop(lua_glue::Call& call, sf::SoundSource& source);
/// Replaces `Sound::setPlayingOffset`, and clamps the offset to the sound's duration.
void setPlayingOffset(sf::Sound& sound, sf::Time offset);
/// Replaces `SoundStream::setPlayingOffset`. Clamps the offset, and pauses the stream during the seek.
void setPlayingOffset(sf::SoundStream& stream, sf::Time offset);
/// Call after setting a source's offset, so that `play` does not rewind the source after a switch of devices.
void keepOffset(lua_glue::Call& call, const sf::SoundSource& source);
/// Replaces `Music::setLoopPoints`, and pauses the music during the change.
void setLoopPoints(sf::Music& music, sf::Music::TimeSpan points);
/// Replaces `InputSoundFile::seek`, and clamps a negative or huge offset.
void seek(sf::InputSoundFile& file, sf::Time offset);

// The mixer's Doppler formula divides by zero when a source approaches at the speed of sound, and then casts the
// infinite pitch to an integer. The next functions keep speeds and factors below that point.

/// Throws unless each coordinate of a position or velocity is finite, and small enough to be squared.
void requireFinite(sf::Vector3f vector);
/// Replaces `SoundSource::setDopplerFactor`. Stores `factor`, and gives the mixer a lower one if the source would
/// otherwise count as faster than sound.
void setDopplerFactor(lua_glue::Call& call, sf::SoundSource& source, float factor);
/// Replaces `SoundSource::getDopplerFactor`. Returns the factor that the script set, not the lowered one.
float getDopplerFactor(lua_glue::Call& call, const sf::SoundSource& source);
/// Replaces `SoundSource::setVelocity`, and adjusts the mixer's Doppler factor to the new speed.
void setVelocity(lua_glue::Call& call, sf::SoundSource& source, sf::Vector3f velocity);
/// Replaces `Listener::setVelocity`, and limits the speed.
void setListenerVelocity(sf::Vector3f velocity);

/// Call before a music is opened again. Stops it and clears its format, so that it does not read its closed file if
/// opening the new one fails.
void closeMusic(sf::Music& music);

/// Call after `SoundRecorder::start`. Starting a SoundBufferRecorder detaches its buffer from the sounds that play it,
/// and this attaches the buffer again.
void rejoinRecordedSounds(lua_glue::Call& call, const sf::SoundRecorder& recorder);

/// Throws if SFML's sound file writers would misbehave on this sample rate or channel map.
void requireFileFormat(unsigned int sampleRate, unsigned int channelCount, const std::vector<sf::SoundChannel>& map);

/// The channel count of the open file, or zero if none is open. LuaSF stores it, because SFML has no getter.
unsigned int& channelCountOf(lua_glue::Call& call, const sf::OutputSoundFile& file);

/// Updates `channelCountOf` when the file is opened or closed.
inline void trackChannelCount(lua_glue::Call& call, const sf::OutputSoundFile& file, bool isOpen,
                              unsigned int channelCount) {
    channelCountOf(call, file) = isOpen ? channelCount : 0;
}

/// Call before `SoundRecorder::setChannelCount`. A running capture thread would read frames of the new size from a
/// buffer of the old size.
inline void stopIfChannelCountChanges(sf::SoundRecorder& recorder, unsigned int channelCount) {
    if (channelCount != recorder.getChannelCount()) recorder.stop();
}

}  // namespace lua_sf
