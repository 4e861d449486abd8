#include <LuaSF/Checks/PlaybackDevice.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "bindings/Types.hpp"
#include "callbacks/EffectSlots.hpp"
#include "callbacks/PlayingSources.hpp"

namespace lua_sf {
namespace {

using lua_glue::fail;
using Status = sf::SoundSource::Status;

/// The resampler keeps its ratio, times a million, in 32 bits.
constexpr unsigned int maxSampleRate = 768'000;
/// The most channels that SFML's mixer supports.
constexpr unsigned int maxChannels = 254;

constexpr float maxCoordinate = 1e15F;
constexpr float maxDopplerFactor = 10;
/// Nine tenths of the speed of sound.
constexpr float maxSourceSpeed = 309;
constexpr float maxListenerSpeed = 5000;

struct ScriptDopplerFactor {
    std::optional<float> factor;
};

sf::Time clampOffset(sf::Time offset) { return std::clamp(offset, sf::Time::Zero, sf::seconds(1e9F)); }

/// Pauses `source`, and waits until the audio thread is no longer reading it. Returns whether it was playing.
bool pauseAndWait(sf::SoundSource& source) {
    if (source.getStatus() == Status::Stopped) return false;
    const bool wasPlaying = source.getStatus() == Status::Playing;
    source.pause();
    if (lua_glue::inRealTimeCallback()) return wasPlaying;
    // Only `stop` waits for the audio thread, but it also rewinds. So a temporary sound is stopped, just for the wait.
    const sf::SoundBuffer silence;
    sf::Sound(silence).stop();
    return wasPlaying;
}

/// A stream's destructor rewinds it while the audio thread may still be reading, so the stream is paused first.
void pauseBeforeDestruction(sf::SoundStream& stream) noexcept try {
    pauseAndWait(stream);
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): only the wait has failed
}

/// Gives access to the protected `SoundStream::initialize`.
struct StreamFormat : sf::SoundStream {
    static void clear(sf::SoundStream& stream) { (stream.*&StreamFormat::initialize)(0, 0, {}); }
};

/// The `deviceSwitchCount` when a source was last started. Empty if the script has chosen where it starts next.
struct LastStart {
    std::optional<std::uint64_t> switchCount;
};

/// Whether the source may have ended before a switch of devices. SFML rewinds a source that has ended only when it
/// plays again, and a switch makes it forget that.
bool needsRewind(lua_glue::Call& call, const sf::SoundSource& source) {
    const auto started = std::exchange(lua_glue::noteOn<LastStart>(call, source).switchCount, deviceSwitchCount());
    return started && started != deviceSwitchCount() && source.getStatus() == Status::Stopped;
}

struct OutputFileFormat {
    unsigned int channelCount = 0;
};

}  // namespace

void refuseOnAudioThread() {
    if (lua_glue::inRealTimeCallback()) fail("it waits for the audio thread, so a callback there cannot call it");
}

void requireSampleRate(unsigned int sampleRate) {
    if (sampleRate > maxSampleRate) fail("the sample rate is %u, but must be at most %u", sampleRate, maxSampleRate);
}

void requireChannelCount(unsigned int channelCount) {
    if (channelCount > maxChannels) fail("there are %u channels, but must be at most %u", channelCount, maxChannels);
}

void requireWholeFrames(std::uint64_t sampleCount, unsigned int channelCount) {
    if (channelCount == 0) fail("no sound file is open");
    if (sampleCount % channelCount != 0) {
        fail("%llu samples do not divide among %u channels", static_cast<unsigned long long>(sampleCount),
             channelCount);
    }
}

void prepareToInitialize(sf::SoundStream& stream, unsigned int channelCount, unsigned int sampleRate,
                         const std::vector<sf::SoundChannel>& channelMap) {
    if (channelCount == 0 || channelCount > maxChannels) fail("requires 1 to %u channels", maxChannels);
    if (channelMap.size() != channelCount) fail("requires one entry in the channel map for each channel");
    if (sampleRate == 0) fail("requires a sample rate above zero");
    refuseOnAudioThread();
    pauseAndWait(stream);
    stream.stop();
}

void play(lua_glue::Call& call, sf::SoundSource& source) {
    if (!hasMixer()) return;
    if (needsRewind(call, source) && !lua_glue::inRealTimeCallback()) source.stop();
    setKeepsTail(source, true);
    if (auto* stream = lua_glue::knownAs<sf::SoundStream>(call, source)) {
        if (stream->getChannelCount() == 0) return;
        lua_glue::beforeDestruction<pauseBeforeDestruction>(call, *stream);
        if (stream->getStatus() == Status::Playing) {
            setPlayingOffset(*stream, sf::Time::Zero);
            return keepWhilePlaying(call.state(), 1);
        }
    } else if (const auto* sound = lua_glue::knownAs<sf::Sound>(call, source)) {
        if (sound->getBuffer().getSampleCount() == 0) return;
    }
    source.play();
    keepWhilePlaying(call.state(), 1);
}

void stop(lua_glue::Call& call, sf::SoundSource& source) {
    setKeepsTail(source, false);
    if (lua_glue::knownAs<sf::SoundStream>(call, source)) pauseAndWait(source);
    source.stop();
}

void setPlayingOffset(sf::Sound& sound, sf::Time offset) {
    const sf::SoundBuffer& buffer = sound.getBuffer();
    const auto rate = static_cast<float>(buffer.getSampleRate());
    const std::uint64_t frames = buffer.getSampleCount() / buffer.getChannelCount();
    offset = std::min(clampOffset(offset), buffer.getDuration());
    // SFML converts the offset to a frame in float arithmetic, which can round past the last frame.
    while (static_cast<std::uint64_t>(offset.asSeconds() * rate) > frames) {
        offset -= sf::microseconds(1 + (offset.asMicroseconds() >> 22));
    }
    const bool wasPlaying = pauseAndWait(sound);
    sound.setPlayingOffset(offset);
    if (wasPlaying) sound.play();
}

void setPlayingOffset(sf::SoundStream& stream, sf::Time offset) {
    refuseOnAudioThread();
    const bool wasPlaying = pauseAndWait(stream);
    stream.setPlayingOffset(clampOffset(offset));
    if (wasPlaying) stream.play();
}

void keepOffset(lua_glue::Call& call, const sf::SoundSource& source) {
    if (source.getStatus() == Status::Stopped) lua_glue::noteOn<LastStart>(call, source).switchCount.reset();
}

void setLoopPoints(sf::Music& music, sf::Music::TimeSpan points) {
    const bool wasPlaying = pauseAndWait(music);
    music.setLoopPoints(points);
    if (wasPlaying) music.play();
}

void seek(sf::InputSoundFile& file, sf::Time offset) { file.seek(clampOffset(offset)); }

void requireFinite(sf::Vector3f vector) {
    for (const float part : {vector.x, vector.y, vector.z}) {
        if (!(std::abs(part) <= maxCoordinate)) fail("%g is not a coordinate of at most %g", part, maxCoordinate);
    }
}

void setDopplerFactor(lua_glue::Call& call, sf::SoundSource& source, float factor) {
    lua_glue::noteOn<ScriptDopplerFactor>(call, source).factor = factor;
    const float speed = std::max(source.getVelocity().length(), 1.F);
    source.setDopplerFactor(std::min({factor, maxDopplerFactor, maxSourceSpeed / speed}));
}

float getDopplerFactor(lua_glue::Call& call, const sf::SoundSource& source) {
    return lua_glue::noteOn<ScriptDopplerFactor>(call, source).factor.value_or(source.getDopplerFactor());
}

void setVelocity(lua_glue::Call& call, sf::SoundSource& source, sf::Vector3f velocity) {
    const float factor = getDopplerFactor(call, source);
    // The factor is lowered before the velocity changes, because the audio thread may read both between the two calls.
    source.setDopplerFactor(std::min(source.getDopplerFactor(), maxSourceSpeed / std::max(velocity.length(), 1.F)));
    source.setVelocity(velocity);
    setDopplerFactor(call, source, factor);
}

void setListenerVelocity(sf::Vector3f velocity) {
    const float speed = velocity.length();
    sf::Listener::setVelocity(speed > maxListenerSpeed ? velocity * (maxListenerSpeed / speed) : velocity);
}

void closeMusic(sf::Music& music) {
    if (music.getChannelCount() == 0) return;
    pauseAndWait(music);
    music.stop();
    StreamFormat::clear(music);
}

void rejoinRecordedSounds(lua_glue::Call& call, const sf::SoundRecorder& recorder) {
    const auto* owner = lua_glue::knownAs<const sf::SoundBufferRecorder>(call, recorder);
    if (!owner) return;
    for (sf::Sound* sound : lua_glue::usersOf<sf::Sound>(call, recorder)) sound->setBuffer(owner->getBuffer());
}

void requireFileFormat(unsigned int sampleRate, unsigned int channelCount, const std::vector<sf::SoundChannel>& map) {
    if (channelCount == 0) return;  // SFML's writers refuse zero channels themselves.
    requireSampleRate(sampleRate);
    if (sampleRate == 0) fail("the sample rate is zero");
    // SFML's writers need no channel map for a mono or stereo file.
    if (map.size() > channelCount || (map.size() < channelCount && channelCount > 2)) {
        fail("the channel map has %zu entries for %u channels", map.size(), channelCount);
    }
}

unsigned int& channelCountOf(lua_glue::Call& call, const sf::OutputSoundFile& file) {
    return lua_glue::noteOn<OutputFileFormat>(call, file).channelCount;
}

}  // namespace lua_sf
