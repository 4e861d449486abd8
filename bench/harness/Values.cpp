// The value API beside sol2 with its safeties on, inside an entry.

#include "../peers/Values.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>

#include "Harness.hpp"

namespace bench {

void runValues(const Options& options) {
    constexpr int times = 200000;
    // In the order of ValueCase.
    constexpr std::array names{"call with two numbers",  "call with an object", "get a field",     "set a field",
                               "walk a table, an entry", "make a table of two", "lambda from Lua", "method by hand"};
    std::printf("| ns per operation | LuaGlue | sol2 safe | safe/LuaGlue |\n|---|--:|--:|--:|\n");
    std::vector<double> ratios;
    for (std::size_t index = 0; index < names.size(); ++index) {
        std::array<double, 2> checksums{};
        const auto trial = [&](auto run, double& checksum) -> Trial {
            return [&checksum, run, index] {
                const State state;
                const double seconds = cpuSeconds([&] {
                    checksum = run(state, static_cast<ValueCase>(index), times);
                    state.collect();
                });
                return seconds * 1e9 / times;
            };
        };
        const std::vector<double> nanoseconds =
            minimaOfInterleaved({trial(runWithLuaGlue, checksums[0]), trial(runWithSol2, checksums[1])}, options);
        if (checksums[0] != checksums[1])
            throw std::runtime_error(std::string(names[index]) + ": the checksums differ");
        ratios.push_back(nanoseconds[1] / nanoseconds[0]);
        std::printf("| %s | %.0f | %.0f | %.2f |\n", names[index], nanoseconds[0], nanoseconds[1], ratios.back());
    }
    std::printf("\nChecksums agree.\n\n");
    printTarget("Speed over sol2 with safeties on, geometric mean", geometricMean(ratios), "x", Bound::AtLeast, 2);
    printTarget("Speed over sol2 with safeties on, worst case", std::ranges::min(ratios), "x", Bound::AtLeast, 1);
}

}  // namespace bench
