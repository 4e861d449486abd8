// Whole lives of states whose effects SFML's audio thread is running, several at a time.

#include <SFML/Audio/Sound.hpp>
#include <SFML/Audio/SoundBuffer.hpp>

#include <vector>

#include "Host.hpp"

namespace {

constexpr int threadCount = 4;
constexpr int cyclesPerThread = 250;

constexpr const char* playSwapAndDrop = R"(
    local samples, mono = ("\0\16"):rep(4000), { sf.SoundChannel.Mono }
    local source
    if cycle % 3 == 0 then
        source = sf.Sound.new(sf.SoundBuffer.new(samples, 1, 8000, mono))
    elseif cycle % 3 == 1 then
        local header = ("<c4I4c8I4I2I2I4I4I2I2c4I4"):pack("RIFF", 36 + #samples, "WAVEfmt ", 16, 1, 1, 8000, 16000, 2, 16, "data", #samples)
        source = sf.Music.new()
        assert(source:openFromMemory(header .. samples))
    else
        source = sf.LuaSoundStream.new({ onGetData = function() return samples end, onSeek = function() end })
        source:initialize(1, 8000, mono)
    end

    local blocks = 0
    local function effect(input, count)
        blocks = blocks + (source and 1 or 0)
        ran()
        return { inputFrameCount = count, outputFrameCount = count, outputFrames = input }
    end
    source:setEffectProcessor(effect)
    source:play()
    repeat sf.sleep(sf.microseconds(200)) until blocks > 0
    for swap = 1, 4 do
        source:setEffectProcessor(swap ~= 2 and effect or nil)
        sf.sleep(sf.microseconds(50))
    end
    -- Every other source is still playing when its state shuts down.
    kept = cycle % 2 == 0 and source
)";

void liveOnce(int cycle) {
    std::atomic<bool> isShutDown{false};
    Host host;
    host.define("ran", [&](lua_State*) { CHECK(!isShutDown); });
    host.run("cycle = " + std::to_string(cycle));
    host.run(playSwapAndDrop);
    host.run("collectgarbage() collectgarbage()");
    LuaSF_quiesce_state(host.state);
    CHECK_EQ(takeError(host.state), "none");
    LuaSF_shutdown_state(host.state);
    isShutDown = true;
    std::this_thread::yield();
    host.close();
}

}  // namespace

TEST(aThousandStatesPlaySwapCollectAndClose) {
    // Keeps one device open, since each takes a while to start.
    const sf::SoundBuffer buffer;
    const sf::Sound sound(buffer);
    std::vector<std::thread> threads;
    threads.reserve(threadCount);
    for (int i = 0; i < threadCount; ++i) {
        threads.emplace_back([] {
            for (int cycle = 0; cycle < cyclesPerThread; ++cycle) liveOnce(cycle);
        });
    }
    for (std::thread& thread : threads) thread.join();
}
