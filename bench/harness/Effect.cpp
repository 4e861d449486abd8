// One block through a pass-through effect, beside the same table traffic written by hand with no checks.

#include <LuaCallbackCodec.hpp>

#include <cstdio>
#include <stdexcept>
#include <vector>

#include "Harness.hpp"

namespace bench {
namespace {

using Codec = lua_sf::callback::InterleavedFloatTransformCodec;

constexpr unsigned int frames = 512;
constexpr unsigned int channels = 2;
constexpr int samples = frames * channels;
constexpr int blocks = 500;

struct Script {
    const char* name;
    const char* code;
};

constexpr Script scripts[] = {
    {"returns its input", R"(return function(input, count)
        return { inputFrameCount = count, outputFrameCount = count, outputFrames = input }
    end)"},
    {"copies each sample", R"(return function(input, count, output, _, channels)
        for i = 1, count * channels do output[i] = input[i] end
        return { inputFrameCount = count, outputFrameCount = count }
    end)"},
};

/// With the function, the input table and the output table at indices 1 to 3.
void processByHand(const State& state, const float* input, float* output) {
    for (int i = 0; i < samples; ++i) {
        lua_pushnumber(state, input[i]);
        lua_rawseti(state, 2, i + 1);
    }
    for (int i = 0; i < samples; ++i) {
        lua_pushnumber(state, 0);
        lua_rawseti(state, 3, i + 1);
    }
    lua_pushvalue(state, 1);
    lua_pushvalue(state, 2);
    lua_pushinteger(state, frames);
    lua_pushvalue(state, 3);
    lua_pushinteger(state, frames);
    lua_pushinteger(state, channels);
    state.call(5, 1);

    lua_getfield(state, 4, "outputFrameCount");
    const lua_Integer produced = lua_tointeger(state, -1) * channels;
    const int chosen = lua_getfield(state, 4, "outputFrames") == LUA_TNIL ? 3 : 6;
    for (int i = 0; i < produced; ++i) {
        lua_rawgeti(state, chosen, i + 1);
        output[i] = static_cast<float>(lua_tonumber(state, -1));
        lua_pop(state, 1);
    }
    lua_settop(state, 3);
}

/// Seconds for one block, once warm.
template <class Process>
double timeBlocks(Process process) {
    std::vector<float> input(samples);
    for (int i = 0; i < samples; ++i) input[i] = static_cast<float>(i) / samples;
    std::vector<float> output(samples);
    process(input.data(), output.data());
    const double seconds = cpuSeconds([&] {
        for (int block = 0; block < blocks; ++block) process(input.data(), output.data());
    });
    if (output != input) throw std::runtime_error("the effect changed the samples");
    return seconds / blocks;
}

void load(const State& state, const Script& script) {
    openLuaSF(state);
    luaL_loadstring(state, script.code);
    state.call(0, 1);
}

double timeLuaSF(const Script& script) {
    const State state;
    load(state, script);
    const auto effect = lua_sf::callback::from_object<Codec::Function, Codec>(state, 1);
    const double seconds = timeBlocks([&](const float* input, float* output) {
        unsigned int consumed = frames;
        unsigned int produced = frames;
        effect(input, consumed, output, produced, channels);
    });
    // An effect that failed would pass samples through too, and much faster.
    char error[512];
    if (LuaSF_take_deferred_callback_error(state, error, sizeof error) != 0) throw std::runtime_error(error);
    return seconds;
}

double timeByHand(const Script& script) {
    const State state;
    load(state, script);
    lua_createtable(state, samples, 0);
    lua_createtable(state, samples, 0);
    return timeBlocks([&](const float* input, float* output) { processByHand(state, input, output); });
}

}  // namespace

void runEffect(const Options& options) {
    std::printf("| 512 stereo frames, us | LuaSF | by hand | ratio |\n|---|--:|--:|--:|\n");
    double worst = 0;
    for (const Script& script : scripts) {
        const std::vector<double> seconds =
            minimaOfInterleaved({[&] { return timeLuaSF(script); }, [&] { return timeByHand(script); }}, options);
        const double ratio = seconds[0] / seconds[1];
        worst = ratio > worst ? ratio : worst;
        std::printf("| %s | %.1f | %.1f | %.2f |\n", script.name, seconds[0] * 1e6, seconds[1] * 1e6, ratio);
    }
    std::printf("\n");
    printTarget("Time against the same table traffic by hand", worst, "x", Bound::AtMost, 1.2);
}

}  // namespace bench
