#include <LuaSF/AudioPolicies.hpp>

#include <array>
#include <limits>
#include <utility>

#include "bindings/Types.hpp"

namespace lua_sf {
namespace {

using lua_glue::checkedRead;
using lua_glue::Outcome;

constexpr std::int64_t noSeek = (std::numeric_limits<std::int64_t>::min)();
/// Short, so that the script is asked again soon, but at least a frame of the most channels that SFML mixes.
constexpr std::array<std::int16_t, 256> silence{};

}  // namespace

StreamPolicy::StreamPolicy(sf::SoundStream& stream, const lua_glue::Implementation& methods)
    : stream_(stream),
      getData_(methods.named("onGetData")),
      seek_(methods.named("onSeek")),
      loop_(methods.named("onLoop")),
      pendingSeek_(noSeek) {}

StreamPolicy::~StreamPolicy() { stream_.stop(); }

bool StreamPolicy::onGetData(sf::SoundStream::Chunk& chunk) {
    // SFML would divide by the channel count of a stream that was never initialized.
    const unsigned int channels = stream_.getChannelCount();
    if (channels == 0 || hasFailed_) return false;

    bool continues = true;
    samples_.clear();
    Outcome outcome = deliverSeek();
    if (outcome == Outcome::Done) outcome = fetch(channels, continues);
    hasFailed_ = outcome == Outcome::Failed;
    if (hasFailed_) return false;

    chunk = {samples_.data(), samples_.size()};
    // SFML takes an empty chunk for the end.
    if (continues && samples_.empty()) chunk = {silence.data(), silence.size() / channels * channels};
    return continues;
}

Outcome StreamPolicy::deliverSeek() {
    const std::int64_t offset = pendingSeek_.exchange(noSeek);
    if (offset == noSeek) return Outcome::Done;
    const Outcome outcome = seek_.callInRealTime(0, [](lua_State*) {}, sf::microseconds(offset));
    // A newer seek has the better claim.
    if (std::int64_t none = noSeek; outcome == Outcome::Skipped) pendingSeek_.compare_exchange_strong(none, offset);
    return outcome;
}

Outcome StreamPolicy::fetch(unsigned int channels, bool& continues) {
    return getData_.callInRealTime(2, [&](lua_State* state) {
        continues = !lua_isnil(state, -2);
        if (!continues) return;
        continues = checkedRead<std::optional<bool>>(state, -1, "bad second result from onGetData").value_or(true);
        const auto samples = checkedRead<lua_glue::Buffer<std::int16_t>>(state, -2, "bad samples from onGetData");
        if (samples.size() % channels != 0)
            lua_glue::fail("onGetData must return whole frames of %u samples", channels);
        samples_.assign(samples.data(), samples.data() + samples.size());
        hasAskedForLoop_ = !continues && !samples_.empty() && loop_ && stream_.isLooping();
        if (hasAskedForLoop_) askForLoop();
    });
}

void StreamPolicy::askForLoop() {
    loopStart_.reset();
    loop_.callInRealTime(1, [&](lua_State* state) {
        loopStart_ = checkedRead<std::optional<std::uint64_t>>(state, -1, "bad result from onLoop");
    });
}

void StreamPolicy::onSeek(sf::Time offset) noexcept { pendingSeek_ = offset.asMicroseconds(); }

std::optional<std::uint64_t> StreamPolicy::onLoop() {
    if (std::exchange(hasAskedForLoop_, false)) return loopStart_;
    onSeek(sf::Time::Zero);
    return 0;
}

}  // namespace lua_sf
