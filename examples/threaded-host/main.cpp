// Three threads share one Lua state under the host's own lock: the main thread, a worker, and SFML's audio thread.

#include <LuaGlue/LuaGlue.hpp>
#include <LuaSF.hpp>

#include <array>
#include <cstdio>
#include <mutex>
#include <thread>

namespace {

constexpr const char* playTone = R"(
    local samples = {}
    for i = 1, 44100 do samples[i] = math.floor(8000 * math.sin(i * 2 * math.pi * 440 / 44100)) end
    sound = sf.Sound.new(sf.SoundBuffer.new(samples, 1, 44100, { sf.SoundChannel.Mono }))

    gain, blocks = 1, 0
    sound:setEffectProcessor(function(input, inputCount, output, outputCount, channels)
        local frames = math.min(inputCount, outputCount)
        for i = 1, frames * channels do output[i] = input[i] * gain end
        blocks = blocks + 1
        return { inputFrameCount = frames, outputFrameCount = frames }
    end)
    sound:play()
)";

constexpr const char* stopTone = R"(
    sound:stop()
    sound:setEffectProcessor(nil)
    assert(blocks > 0, "the effect never ran")
    print(("the effect processed %d blocks"):format(blocks))
)";

std::recursive_mutex vmMutex;

int enter(lua_State* /*state*/, void* /*context*/) noexcept {
    vmMutex.lock();
    return 1;
}

int tryEnter(lua_State* /*state*/, void* /*context*/) noexcept { return vmMutex.try_lock() ? 1 : 0; }

void leave(lua_State* /*state*/, void* /*context*/) noexcept { vmMutex.unlock(); }

bool run(lua_glue::StateView lua, const char* code) {
    const lua_glue::CallResult result = lua.script(code);
    if (!result) std::fprintf(stderr, "%s\n", result.error().c_str());
    return result.valid();
}

bool playFadingTone(lua_glue::StateView lua) {
    if (!run(lua, playTone)) return false;
    std::thread fader([lua] {
        for (int step = 0; step < 10; ++step) {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            lua["gain"] = 1 - step / 10.0;
        }
    });
    // While the script sleeps, the other two threads can enter.
    const bool slept = run(lua, "sf.sleep(sf.seconds(0.6))");
    fader.join();
    return run(lua, stopTone) && slept;
}

}  // namespace

int main() {
    lua_State* state = luaL_newstate();
    if (state == nullptr) return 1;
    luaL_openlibs(state);

    bool succeeded = LuaSF_register(state) == 0 &&
                     LuaSF_set_state_execution_hooks(state, enter, tryEnter, leave, nullptr) == 0 &&
                     LuaSF_set_state_leaves_during_waits(state, 1) == 0 && playFadingTone(lua_glue::StateView(state));

    LuaSF_quiesce_state(state);
    std::array<char, 512> error{};
    while (LuaSF_take_deferred_callback_error(state, error.data(), error.size()) != 0) {
        std::fprintf(stderr, "%s\n", error.data());
        succeeded = false;
    }
    LuaSF_shutdown_state(state);
    lua_close(state);
    return succeeded ? 0 : 1;
}
