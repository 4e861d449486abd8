// The value API beside sol2 with its safeties on, inside an entry.

#include "../peers/Values.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>

#include "Harness.hpp"

namespace bench {

namespace {

/// The nanoseconds for one operation of LuaGlue and of sol2, with `magnitude` times the usual operations and entries.
std::vector<double> measure(ValueCase chosen, int magnitude, const Options& options) {
    constexpr int usualTimes = 200000;
    // A walk of a larger table has the additional operations in it.
    const int times = chosen == ValueCase::WalkTable ? usualTimes : usualTimes * magnitude;
    std::array<double, 2> checksums{};
    const auto trial = [&](auto run, double& checksum) -> Trial {
        return [&, run] {
            const State state;
            lua_pushinteger(state, magnitude);
            lua_setglobal(state, "magnitude");
            const double seconds = cpuSeconds([&] {
                checksum = run(state, chosen, times);
                state.collect();
            });
            return seconds * 1e9 / (usualTimes * magnitude);
        };
    };
    std::vector<double> nanoseconds =
        minimaOfInterleaved({trial(runWithLuaGlue, checksums[0]), trial(runWithSol2, checksums[1])}, options);
    if (checksums[0] != checksums[1]) throw std::runtime_error("the checksums differ");
    return nanoseconds;
}

}  // namespace

void runValues(const Options& options) {
    // In the order of ValueCase.
    constexpr std::array names{"call with two numbers",  "call with an object", "get a field",     "set a field",
                               "walk a table, an entry", "make a table of two", "lambda from Lua", "method by hand"};
    std::printf(
        "| ns per operation | LuaGlue | sol2 safe | safe/LuaGlue | LuaGlue, tenfold | safe/LuaGlue, tenfold |\n");
    std::printf("|---|--:|--:|--:|--:|--:|\n");
    std::vector<double> ratios;
    for (std::size_t index = 0; index < names.size(); ++index) {
        std::printf("| %s ", names[index]);
        const std::vector<double> usual = measure(static_cast<ValueCase>(index), 1, options);
        const std::vector<double> tenfold = measure(static_cast<ValueCase>(index), 10, {std::min(options.runs, 3)});
        ratios.push_back(usual[1] / usual[0]);
        std::printf("| %.0f | %.0f | %.2f | %.0f | %.2f |\n", usual[0], usual[1], ratios.back(), tenfold[0],
                    tenfold[1] / tenfold[0]);
    }
    std::printf("\nChecksums agree.\n\n");
    printTarget("Speed over sol2 with safeties on, geometric mean", geometricMean(ratios), "x", Bound::AtLeast, 2);
    printTarget("Speed over sol2 with safeties on, worst case", std::ranges::min(ratios), "x", Bound::AtLeast, 1);
}

}  // namespace bench
