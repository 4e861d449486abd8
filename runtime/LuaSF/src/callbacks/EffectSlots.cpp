// SFML's `setEffectProcessor` races with the audio thread once a source has an effect. So it is called only once for
// each source, with a function that forwards to an EffectSlot. Later effects are swapped atomically inside that slot.

#include "callbacks/EffectSlots.hpp"

#include <LuaSF/Audio.hpp>
#include <LuaSF/EffectCodec.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_map>

namespace lua_sf {
namespace {

using Effect = sf::SoundSource::EffectProcessor;

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds longestGapInTail{1};
constexpr std::chrono::seconds longestTail{10};

/// Whether any sample would differ from silence in 16 bits.
bool isAudible(const float* samples, std::size_t count) noexcept {
    return samples && std::any_of(samples, samples + count, [](float sample) { return std::abs(sample) >= 0x1p-15F; });
}

class EffectSlot;

struct SlotRegistry {
    std::mutex mutex;
    std::unordered_map<const sf::SoundSource*, EffectSlot*> bySource;
};

// Never destroyed, because a host's static sounds may be destroyed after this file's statics.
SlotRegistry& registry() {
    static auto* const instance = new SlotRegistry;
    return *instance;
}

/// Incremented after a slot is built, and loaded by the audio thread before it uses one. SFML already orders the two,
/// but in uninstrumented code, so ThreadSanitizer would report a race without this.
std::atomic<unsigned int> slotsMade{0};

/// Holds the current effect of one sound source.
class EffectSlot {
public:
    explicit EffectSlot(const sf::SoundSource& source) : source_(&source) {
        const std::scoped_lock lock(registry().mutex);
        registry().bySource[source_] = this;
    }

    EffectSlot(const EffectSlot&) = delete;
    EffectSlot& operator=(const EffectSlot&) = delete;

    ~EffectSlot() {
        replace(nullptr);
        const std::scoped_lock lock(registry().mutex);
        registry().bySource.erase(source_);
    }

    static EffectSlot* of(const sf::SoundSource& source) {
        const std::scoped_lock lock(registry().mutex);
        const auto found = registry().bySource.find(&source);
        return found == registry().bySource.end() ? nullptr : found->second;
    }

    void process(const float* input, unsigned int& inputCount, float* output, unsigned int& outputCount,
                 unsigned int channels) noexcept {
        ++sequence_;
        const Effect* effect = effect_;
        unsigned int consumed = 0;
        unsigned int produced = 0;
        // The mixer reads past its buffer if a block is only partly consumed. So the effect is offered the remaining
        // input for as long as it consumes some and the output has room, and any input left after that is dropped.
        for (bool advances = true; advances;) {
            const float* from = input ? input + std::size_t{consumed} * channels : nullptr;
            float* to = output + std::size_t{produced} * channels;
            unsigned int taken = inputCount - consumed;
            unsigned int given = outputCount - produced;
            effect ? (*effect)(from, taken, to, given, channels)
                   : callback::InterleavedFloatTransformCodec::bypass(from, taken, to, given, channels);
            consumed += taken;
            produced += given;
            advances = taken != 0 && consumed < inputCount && produced < outputCount;
        }
        if (consumed == 0) inputCount = 0;
        outputCount = produced;
        if (isAudible(input, std::size_t{consumed} * channels)) lastAudibleInput_ = Clock::now();
        if (effect && isAudible(output, std::size_t{produced} * channels)) lastAudibleOutput_ = Clock::now();
        ++sequence_;
    }

    [[nodiscard]] bool hasTail() const noexcept {
        const Clock::time_point now = Clock::now();
        return keepsTail && now < lastAudibleOutput_.load() + longestGapInTail &&
               now < lastAudibleInput_.load() + longestTail;
    }

    /// Installs `effect`, and destroys the old effect once the audio thread has finished any block that uses it.
    void replace(std::unique_ptr<Effect> effect) noexcept {
        effect.reset(effect_.exchange(effect.release()));
        const unsigned int seen = sequence_;
        while (seen % 2 != 0 && sequence_ == seen) std::this_thread::yield();
    }

    std::atomic<bool> keepsTail{true};

private:
    const sf::SoundSource* source_;
    std::atomic<Effect*> effect_{nullptr};
    /// Incremented at the start and at the end of each block, so it is odd while the audio thread is in `process`.
    std::atomic<unsigned int> sequence_{0};
    std::atomic<Clock::time_point> lastAudibleInput_{Clock::now()};
    std::atomic<Clock::time_point> lastAudibleOutput_{Clock::now() - longestGapInTail};
};

}  // namespace

std::size_t countEffectSources() {
    const std::scoped_lock lock(registry().mutex);
    return registry().bySource.size();
}

bool hasTail(const sf::SoundSource& source) {
    const EffectSlot* slot = EffectSlot::of(source);
    return slot && slot->hasTail();
}

void setKeepsTail(const sf::SoundSource& source, bool keepsTail) {
    if (EffectSlot* slot = EffectSlot::of(source)) slot->keepsTail = keepsTail;
}

void setEffect(sf::SoundSource& source, Effect effect) {
    auto boxed = effect ? std::make_unique<Effect>(std::move(effect)) : nullptr;
    if (EffectSlot* slot = EffectSlot::of(source)) return slot->replace(std::move(boxed));
    if (!boxed) return source.setEffectProcessor({});

    auto slot = std::make_shared<EffectSlot>(source);
    slot->replace(std::move(boxed));
    Effect forward = [slot = std::move(slot)](const float* input, unsigned int& inputCount, float* output,
                                              unsigned int& outputCount, unsigned int channels) {
        static_cast<void>(slotsMade.load());
        slot->process(input, inputCount, output, outputCount, channels);
    };
    ++slotsMade;
    source.setEffectProcessor(std::move(forward));
}

}  // namespace lua_sf
