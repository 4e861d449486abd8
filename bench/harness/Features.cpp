// features.lua on LuaSF.

#include <algorithm>
#include <cstdio>

#include "Harness.hpp"

namespace bench {
namespace {

/// Enough to hide the cost of reading the clock.
constexpr lua_Integer itemsPerRun = 50'000;
/// Past this many items one run takes long enough to be steady.
constexpr lua_Integer manyItems = 1'000'000;

/// With the case on top of the stack.
double nanosecondsPerItem(const State& state, lua_Integer size, const Options& options) {
    lua_getfield(state, -1, "prepare");
    lua_pushinteger(state, size);
    state.call(1, 1);
    const lua_Integer operations = std::max<lua_Integer>(1, itemsPerRun / size);
    const Trial trial = [&] {
        state.collect();
        return cpuSeconds([&] {
            for (lua_Integer operation = 0; operation < operations; ++operation) {
                lua_pushvalue(state, -1);
                lua_call(state, 0, 0);
            }
            state.collect();
        });
    };
    lua_pushvalue(state, -1);
    state.call(0, 0);  // Once protected, so that a faulty case is reported.
    const double seconds = minimaOfInterleaved({trial}, size > manyItems ? Options{2} : options).front();
    lua_pop(state, 1);
    return seconds * 1e9 / static_cast<double>(operations * size);
}

}  // namespace

void runFeatures(const Options& options) {
    const State state;
    openLuaSF(state);
    state.runFile("features.lua");
    const int cases = lua_gettop(state);
    std::printf("| Feature | Items | ns per item |\n|---|--:|--:|\n");
    for (lua_Integer index = 1; lua_geti(state, cases, index) == LUA_TTABLE; ++index) {
        lua_getfield(state, -1, "name");
        lua_getfield(state, -2, "size");
        const lua_Integer size = lua_tointeger(state, -1);
        lua_pushvalue(state, -3);
        const double nanoseconds = nanosecondsPerItem(state, size, options);
        std::printf("| %s | %lld | %.1f |\n", lua_tostring(state, -3), size, nanoseconds);
        lua_settop(state, cases);
    }
}

}  // namespace bench
