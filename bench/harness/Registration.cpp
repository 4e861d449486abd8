// What LuaSF_register adds to the creation of a Lua state.

#include <cstdio>
#include <optional>

#include "Harness.hpp"

namespace bench {

void runRegistration(const Options& options) {
    const Trial createState = [] {
        std::optional<State> state;
        return cpuSeconds([&] { state.emplace(); });
    };
    const Trial registerBindings = [] {
        const State state;
        return cpuSeconds([&] { openLuaSF(state); });
    };
    const std::vector<double> seconds = minimaOfInterleaved({createState, registerBindings}, options);

    const State state;
    const double bareKilobytes = state.liveBytes() / 1000;
    openLuaSF(state);
    const double addedKilobytes = state.liveBytes() / 1000 - bareKilobytes;

    std::printf("| Step                          |     us | Lua heap, KB |\n");
    std::printf("|-------------------------------|-------:|-------------:|\n");
    std::printf("| luaL_newstate + luaL_openlibs | %6.1f | %12.1f |\n", seconds[0] * 1e6, bareKilobytes);
    std::printf("| LuaSF_register                | %6.1f | %12.1f |\n\n", seconds[1] * 1e6, addedKilobytes);
    printTarget("Time against creating a state", seconds[1] / seconds[0], "x", Bound::AtMost, 15);
    printTarget("Lua heap added", addedKilobytes, " KB", Bound::AtMost, 400);
}

}  // namespace bench
