// A source gets one function from us, once, while SFML is not yet running its effect node. Later effects are swapped
// inside that function.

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

class Slot;

struct Slots {
    std::mutex mutex;
    std::unordered_map<const sf::SoundSource*, Slot*> bySource;
};

// Never destroyed, because a host's sounds may be static too.
Slots& slots() {
    static auto* const instance = new Slots;
    return *instance;
}

/// Hands a new slot to the audio thread. SFML does so too, but where a thread sanitizer cannot see it.
std::atomic<unsigned int> slotsMade{0};

class Slot {
public:
    explicit Slot(const sf::SoundSource& source) : source_(&source) {
        const std::scoped_lock lock(slots().mutex);
        slots().bySource[source_] = this;
    }

    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;

    ~Slot() {
        replace(nullptr);
        const std::scoped_lock lock(slots().mutex);
        slots().bySource.erase(source_);
    }

    static Slot* of(const sf::SoundSource& source) {
        const std::scoped_lock lock(slots().mutex);
        const auto found = slots().bySource.find(&source);
        return found == slots().bySource.end() ? nullptr : found->second;
    }

    void process(const float* input, unsigned int& inputCount, float* output, unsigned int& outputCount,
                 unsigned int channels) noexcept {
        ++edges_;
        const Effect* effect = effect_;
        unsigned int consumed = 0;
        unsigned int produced = 0;
        // The mixer reads past its buffer after a block that is partly consumed. So the rest is offered here, for as
        // long as there is room for output, and is then dropped.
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
        if (isAudible(input, std::size_t{consumed} * channels)) lastInput_ = Clock::now();
        if (effect && isAudible(output, std::size_t{produced} * channels)) lastOutput_ = Clock::now();
        ++edges_;
    }

    [[nodiscard]] bool hasTail() const noexcept {
        const Clock::time_point now = Clock::now();
        return keepsTail && now < lastOutput_.load() + longestGapInTail && now < lastInput_.load() + longestTail;
    }

    /// Destroys the old effect once the block that may be using it is over.
    void replace(std::unique_ptr<Effect> effect) noexcept {
        effect.reset(effect_.exchange(effect.release()));
        const unsigned int seen = edges_;
        while (seen % 2 != 0 && edges_ == seen) std::this_thread::yield();
    }

    std::atomic<bool> keepsTail{true};

private:
    const sf::SoundSource* source_;
    std::atomic<Effect*> effect_{nullptr};
    /// Counts the starts and ends of blocks, so it is odd during one.
    std::atomic<unsigned int> edges_{0};
    std::atomic<Clock::time_point> lastInput_{Clock::now()};
    std::atomic<Clock::time_point> lastOutput_{Clock::now() - longestGapInTail};
};

}  // namespace

std::size_t countEffectSources() {
    const std::scoped_lock lock(slots().mutex);
    return slots().bySource.size();
}

bool hasTail(const sf::SoundSource& source) {
    const Slot* slot = Slot::of(source);
    return slot && slot->hasTail();
}

void setKeepsTail(const sf::SoundSource& source, bool keepsTail) {
    if (Slot* slot = Slot::of(source)) slot->keepsTail = keepsTail;
}

void setEffect(sf::SoundSource& source, Effect effect) {
    auto boxed = effect ? std::make_unique<Effect>(std::move(effect)) : nullptr;
    if (Slot* slot = Slot::of(source)) return slot->replace(std::move(boxed));
    if (!boxed) return source.setEffectProcessor({});

    auto slot = std::make_shared<Slot>(source);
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
