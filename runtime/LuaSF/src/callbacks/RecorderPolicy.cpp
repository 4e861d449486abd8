#include <LuaSF/AudioPolicies.hpp>
#include <LuaSF/Checks/Sizes.hpp>

#include <new>
#include <utility>

namespace lua_sf {
namespace {

using lua_glue::checkedRead;
using lua_glue::Outcome;

/// Three minutes of stereo at 44.1 kHz.
constexpr std::size_t mostQueuedSamples = std::size_t{1} << 24U;

bool enqueue(std::vector<std::int16_t>& queue, const std::int16_t* samples, std::size_t count) noexcept {
    if (queue.size() + count > mostQueuedSamples) return false;
    try {
        queue.insert(queue.end(), samples, samples + count);
        return true;
    } catch (const std::bad_alloc&) {
        return false;
    }
}

}  // namespace

RecorderPolicy::RecorderPolicy(sf::SoundRecorder& recorder, const lua_glue::Implementation& methods)
    : recorder_(recorder),
      start_(methods.named("onStart")),
      process_(methods.named("onProcessSamples")),
      stop_(methods.named("onStop")) {}

RecorderPolicy::~RecorderPolicy() {
    isBeingDestroyed_ = true;
    recorder_.stop();
}

bool RecorderPolicy::onStart() {
    queue_.clear();
    wantsSamples_ = !start_ || start_.call<bool>();
    return wantsSamples_;
}

// Always returns true. On false, SFML would stop the device from the capture thread, which then waits for itself.
bool RecorderPolicy::onProcessSamples(const std::int16_t* samples, std::size_t count) {
    if (!wantsSamples_) return true;
    if (!enqueue(queue_, samples, count)) {
        process_.deferError("the Lua state was taken for too long, so the recording has been cut short");
        wantsSamples_ = false;
        return true;
    }
    bool continues = false;
    const auto take = [&](lua_State* state) { continues = checkedRead<bool>(state, -1, "bad result from a callback"); };
    if (process_.callInRealTime(1, take, queue_) == Outcome::Skipped) return true;
    queue_.clear();
    // The collector does not know the queue's size, so a queue that has outgrown the recorder's nominal size is freed.
    if (queue_.capacity() * sizeof *samples > handleBytes(recorder_)) queue_ = std::vector<std::int16_t>();
    wantsSamples_ = continues;
    return true;
}

void RecorderPolicy::onStop() {
    wantsSamples_ = false;
    if (isBeingDestroyed_) return;
    if (!queue_.empty()) process_.call<bool>(std::exchange(queue_, {}));
    if (stop_) stop_.call<void>();
}

}  // namespace lua_sf
