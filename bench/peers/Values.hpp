#pragma once

// What a host does with Lua values, written once for LuaGlue and once for sol2 with its safeties on.

struct lua_State;

namespace bench {

enum class ValueCase { CallWithNumbers, CallWithObject, GetField, SetField, WalkTable, MakeTable, Lambda, Method };

struct Body {
    double push(double force) { return speed += force; }

    double speed = 0;
};

/// The entries of the table that is walked, while the global `magnitude` is 1.
inline constexpr int walkedEntries = 100;

inline constexpr const char* valuesScript = R"(
    function add(left, right) return left + right end
    function count(body) return body and 1 end
    settings = { width = 800, height = 600, volume = 0.5, gravity = 9.81, lives = 3, title = "game" }
    for i = 1, 6 * (magnitude - 1) do settings["extra" .. i] = i end
    scores = {}
    for i = 1, 50 * magnitude do scores[i], scores["player" .. i] = i, i end
    function callLambda(times) local f, sum = scale, 0 for i = 1, times do sum = sum + f(i, 0.5) end return sum end
    function callMethod(times) local body, sum = Body.new(), 0 for _ = 1, times do sum = body:push(0.5) end return sum end
)";

// Each repeats one case `times` times, and returns a checksum.
[[gnu::visibility("default")]] double runWithLuaGlue(lua_State* state, ValueCase chosen, int times);
[[gnu::visibility("default")]] double runWithSol2(lua_State* state, ValueCase chosen, int times);

}  // namespace bench
