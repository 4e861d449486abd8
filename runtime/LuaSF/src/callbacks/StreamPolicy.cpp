#include <LuaSF/AudioPolicies.hpp>
#include <LuaSF/Checks/Audio.hpp>
#include <LuaSF/ErrorLog.hpp>

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "bindings/Types.hpp"
#include "callbacks/ChunkQueue.hpp"

namespace lua_sf {
namespace {

using lua_glue::checkedRead;
using lua_glue::Outcome;

/// Played while the queue is empty. It is short, so that the audio thread soon checks the queue again, but holds at
/// least one frame of the 254 channels that SFML can mix.
constexpr std::array<std::int16_t, 256> silence{};

/// How much sound is queued ahead. It covers a game frame of 50 ms, the blocks that a sound device takes at once, and
/// scheduling delays.
constexpr float secondsAhead = 0.125F;
constexpr std::chrono::milliseconds feedingPeriod(5);

}  // namespace

/// Fills the queue by calling the script. It is apart from StreamPolicy because work that is posted to the session may
/// outlive the stream.
class StreamPolicy::Feeder : public std::enable_shared_from_this<Feeder> {
public:
    Feeder(sf::SoundStream& stream, const lua_glue::Implementation& methods)
        : stream_(&stream),
          getData_(methods.named("onGetData")),
          seek_(methods.named("onSeek")),
          loop_(methods.named("onLoop")) {}

    /// Fills the queue now if the VM is free. Otherwise posts the work, to run when the thread that holds the VM next
    /// waits or leaves it.
    void feed() noexcept {
        try {
            if (queue.shortfall(targetSamples_) == 0 || tryToFill() || isPosted_.exchange(true)) return;
            getData_.session().post([weak = weak_from_this()] {
                if (const auto self = weak.lock()) {
                    self->isPosted_ = false;
                    self->tryToFill();
                }
            });
        } catch (const std::bad_alloc&) {
            isPosted_ = false;
        }
    }

    void forgetStream() noexcept {
        const std::scoped_lock lock(streamMutex_);
        stream_ = nullptr;
    }

    ChunkQueue queue;

private:
    /// Fetches chunks until the queue is full. Returns false, without fetching, if another thread holds the VM.
    bool tryToFill() {
        const lua_glue::TryCallbackScope scope(getData_.session());
        if (!scope.active()) return false;
        const std::scoped_lock lock(streamMutex_);
        if (!stream_) return true;
        const float samplesPerSecond = static_cast<float>(stream_->getSampleRate() * stream_->getChannelCount()) *
                                       (std::max)(1.F, stream_->getPitch());
        targetSamples_ = static_cast<std::size_t>(secondsAhead * samplesPerSecond) + 1;
        // Fetches only the samples that are missing now. A script that produces them more slowly than they play would
        // otherwise hold the VM forever.
        std::size_t missing = queue.shortfall(targetSamples_);
        for (bool wasEmpty = false; missing != 0 && queue.shortfall(targetSamples_) != 0;) {
            std::size_t fetched = 0;
            const Outcome outcome = fetch(fetched);
            if (outcome == Outcome::Failed) queue.fail();
            // A single empty chunk may just mark the end of a loop, so fetching stops only after two in a row.
            if (outcome != Outcome::Done || (std::exchange(wasEmpty, fetched == 0) && fetched == 0)) break;
            missing -= (std::min)(missing, fetched);
        }
        return true;
    }

    /// Calls the script's onSeek if a seek is pending, then its onGetData, and queues the chunk. Sets `fetched` to the
    /// number of samples.
    Outcome fetch(std::size_t& fetched) {
        const ChunkQueue::SeekState fetchedAt = queue.beginFetch();
        if (fetchedAt.pendingSeek) {
            const Outcome outcome =
                seek_.callInRealTime(0, [](lua_State*) {}, sf::microseconds(*fetchedAt.pendingSeek));
            if (outcome != Outcome::Done) return outcome;
            queue.acknowledgeSeek(fetchedAt);
            hasSamplesSinceSeek_ = false;
        }
        QueuedChunk chunk;
        const Outcome outcome = getData_.callInRealTime(2, [&](lua_State* state) { readChunk(state, chunk); });
        fetched = chunk.samples.size();
        if (outcome != Outcome::Done || (fetched == 0 && !chunk.isLast)) return outcome;

        hasSamplesSinceSeek_ = hasSamplesSinceSeek_ || fetched != 0;
        // A stream without samples does not loop, because fetching would never fill the queue.
        const bool loops = chunk.isLast && hasSamplesSinceSeek_ && stream_->isLooping();
        const bool rewinds = loops && (fetched == 0 || !loop_);
        if (rewinds) {
            chunk.loopStart = 0;
        } else if (loops) {
            loop_.callInRealTime(1, [&](lua_State* state) {
                using Start = lua_glue::Size<std::optional<std::uint64_t>>;
                chunk.loopStart = checkedRead<Start>(state, -1, "bad result from onLoop").value;
            });
        }
        queue.push(fetchedAt, std::move(chunk), rewinds);
        return outcome;
    }

    /// Fills `chunk` from the two results of the script's onGetData, which are on top of the stack.
    void readChunk(lua_State* state, QueuedChunk& chunk) const {
        chunk.isLast = lua_isnil(state, -2) ||
                       !checkedRead<std::optional<bool>>(state, -1, "bad second result from onGetData").value_or(true);
        if (lua_isnil(state, -2)) return;
        const auto samples =
            checkedRead<lua_glue::Rounded<lua_glue::Buffer<std::int16_t>>>(state, -2, "bad samples from onGetData")
                .value;
        const unsigned int channels = stream_->getChannelCount();
        if (samples.size() % channels != 0) {
            lua_glue::fail("onGetData must return whole frames of %u samples", channels);
        }
        chunk.samples.assign(samples.data(), samples.data() + samples.size());
    }

    /// Guards `stream_`. Recursive, because a script's method may call os.exit, which closes the state and so destroys
    /// the stream on the same thread.
    std::recursive_mutex streamMutex_;
    sf::SoundStream* stream_;
    lua_glue::Method getData_;
    lua_glue::Method seek_;
    lua_glue::Method loop_;
    std::atomic<std::size_t> targetSamples_{1};
    std::atomic<bool> isPosted_{false};
    bool hasSamplesSinceSeek_ = false;
};

StreamPolicy::StreamPolicy(sf::SoundStream& stream, const lua_glue::Implementation& methods)
    : stream_(stream),
      feeder_(std::make_shared<Feeder>(stream, methods)),
      feeding_(feedingPeriod, [feeder = feeder_.get()] { feeder->feed(); }) {
    // Every other source of audio is made by a call that has an ErrorLog.
    ErrorLog::serializeWriters();
}

StreamPolicy::~StreamPolicy() {
    feeder_->forgetStream();
    stream_.stop();
}

bool StreamPolicy::onGetData(sf::SoundStream::Chunk& chunk) {
    // SFML would divide by the channel count of a stream that was never initialized.
    const unsigned int channels = stream_.getChannelCount();
    if (channels == 0) return false;
    const QueuedChunk* next = feeder_->queue.pop(stream_.isLooping());
    if (!next) {
        // An empty chunk would make SFML end the stream.
        chunk = {silence.data(), silence.size() / channels * channels};
        return true;
    }
    chunk = {next->samples.data(), next->samples.size()};
    return !next->isLast;
}

void StreamPolicy::onSeek(sf::Time offset) noexcept { feeder_->queue.seek(offset.asMicroseconds()); }

std::optional<std::uint64_t> StreamPolicy::onLoop() {
    if (const std::optional<std::uint64_t> start = feeder_->queue.loopStart()) return start;
    // The stream was not looping yet when its last chunk was fetched, or the script named no start.
    onSeek(sf::Time::Zero);
    return 0;
}

}  // namespace lua_sf
