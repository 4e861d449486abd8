// Every bound function that sweep/fixtures.lua has arguments for, beside the same call in C++.

#include "Sweep.hpp"

#include <algorithm>
#include <cstdio>
#include <optional>
#include <stdexcept>

namespace bench {
namespace {

constexpr std::size_t smallSize = 64;
constexpr std::size_t largeSize = 16384;
constexpr double secondsPerRun = 0.002;
constexpr int mostRuns = 5;

struct Timing {
    const char* name;
    double nanoseconds;
    std::optional<double> inCpp;

    [[nodiscard]] double share() const { return nanoseconds - inCpp.value_or(0); }
};

void load(const State& state, const char* script) {
    if (luaL_loadstring(state, script) != LUA_OK) throw std::logic_error(lua_tostring(state, -1));
}

/// Throws std::runtime_error if the function refuses the fixtures, and then does not call it from C++.
Timing measure(const State& state, const sweep::Case& call, std::size_t size, const Options& options) {
    lua_settop(state, 0);
    state.collect();
    load(state, call.script);
    lua_pushinteger(state, static_cast<lua_Integer>(size));
    state.call(1, 1);
    const auto inLua = [&](int times) {
        lua_pushvalue(state, 1);
        lua_pushinteger(state, times);
        return cpuSeconds([&] { state.call(1, 0); }) / times;
    };
    inLua(1);
    int times = 1;
    while (inLua(times) * times < secondsPerRun / 2) times *= 4;

    std::vector<Trial> trials{[&] { return inLua(times); }};
    std::vector<std::shared_ptr<void>> owners;
    std::vector<void*> arguments;
    if (call.loop) {
        for (const sweep::Fixture fixture : call.fixtures) {
            if (fixture) arguments.push_back(owners.emplace_back(fixture(size)).get());
        }
        trials.emplace_back([&] { return cpuSeconds([&] { call.loop(arguments.data(), times); }) / times; });
    }
    const std::vector<double> seconds = minimaOfInterleaved(trials, {std::min(options.runs, mostRuns)});
    return {call.name, seconds[0] * 1e9, call.loop ? std::optional(seconds[1] * 1e9) : std::nullopt};
}

void print(std::vector<Timing> timings, std::size_t size) {
    std::ranges::sort(timings, std::greater<>(), &Timing::share);
    std::printf("| ns per call, %zu elements | LuaSF | C++ | The binding's share |\n|---|--:|--:|--:|\n", size);
    for (const Timing& timing : timings) {
        const std::string inCpp = timing.inCpp ? std::to_string(static_cast<long long>(*timing.inCpp)) : "";
        std::printf("| `%s` | %.0f | %s | %.0f |\n", timing.name, timing.nanoseconds, inCpp.c_str(), timing.share());
    }
    std::erase_if(timings, [](const Timing& timing) { return !timing.inCpp; });
    if (timings.empty()) throw std::runtime_error("no call has run in both languages");
    std::printf("\nThe binding's share of the %zu calls that C++ has too: median %.0f ns, ninth decile %.0f ns.\n\n",
                timings.size(), timings[timings.size() / 2].share(), timings[timings.size() / 10].share());
}

}  // namespace

void runSweep(const Options& options) {
    const State state;
    openLuaSF(state);
    load(state, sweep::prelude);
    lua_pushstring(state, sweep::fontFile);
    state.call(1, 0);

    std::vector<Timing> small;
    std::vector<Timing> large;
    std::size_t refused = 0;
    for (const sweep::Case& call : sweep::cases) {
        try {
            small.push_back(measure(state, call, smallSize, options));
            if (call.isSized) large.push_back(measure(state, call, largeSize, options));
        } catch (const std::runtime_error& error) {
            std::fprintf(stderr, "left out %s: %s\n", call.name, error.what());
            ++refused;
        }
    }
    print(small, smallSize);
    print(large, largeSize);
    std::printf("The stub has %zu functions and overloads. %zu have fixtures, and %zu of those refuse them.\n",
                sweep::functionCount, sweep::cases.size(), refused);
}

}  // namespace bench
