// workloads.lua on LuaSF, on sol2 and on the floor.

#include <algorithm>
#include <array>
#include <cstdio>
#include <optional>
#include <stdexcept>

#include "../peers/Peers.hpp"
#include "Harness.hpp"

namespace bench {
namespace {

struct Binding {
    const char* name;
    void (*open)(lua_State*);
};

enum Column : std::size_t { Ours, Sol2Safe, Sol2Unchecked, Floor };

constexpr std::array<Binding, 4> bindings{{
    {"LuaSF", openLuaSF},
    {"sol2 safe", openSol2Safe},
    {"sol2 off", openSol2Unchecked},
    {"floor", openFloor},
}};

struct Case {
    lua_Integer index;
    std::string name;
    const char* file;

    /// A whole frame of game logic. It branches on results, which the floor does not compute.
    [[nodiscard]] bool isFrame() const { return name == "particle frame"; }
    [[nodiscard]] int operations() const { return isFrame() ? 50'000 : 200'000; }
};

std::vector<Case> listCases(const char* file) {
    const State state;
    state.runFile(file);
    std::vector<Case> cases;
    for (lua_Integer index = 1; lua_geti(state, 1, index) == LUA_TTABLE; ++index) {
        lua_getfield(state, -1, "name");
        cases.push_back({index, lua_tostring(state, -1), file});
        lua_pop(state, 2);
    }
    return cases;
}

struct Run {
    double nanosecondsPerOperation;
    double checksum;
};

Run runOnce(const Case& workload, const Binding& binding) {
    const State state;
    binding.open(state);
    state.runFile(workload.file);
    lua_geti(state, -1, workload.index);
    lua_getfield(state, -1, "run");
    lua_pushinteger(state, workload.operations());
    state.collect();

    const double seconds = cpuSeconds([&] {
        state.call(1, 1);
        state.collect();
    });
    if (lua_type(state, -1) != LUA_TNUMBER) throw std::runtime_error("the checksum is not a number");
    return {seconds * 1e9 / workload.operations(), lua_tonumber(state, -1)};
}

/// Nanoseconds per operation, by Column.
std::vector<double> measure(const Case& workload, const Options& options) {
    std::optional<double> firstChecksum;
    const auto trial = [&](std::size_t column) {
        try {
            const Run run = runOnce(workload, bindings[column]);
            if (!firstChecksum) firstChecksum = run.checksum;
            if (column != Floor && run.checksum != *firstChecksum) {
                throw std::runtime_error("the checksum is " + std::to_string(run.checksum) + ", but LuaSF's is " +
                                         std::to_string(*firstChecksum));
            }
            return run.nanosecondsPerOperation;
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(workload.name + " on " + bindings[column].name + ": " + error.what());
        }
    };

    std::vector<Trial> trials;
    for (std::size_t column = 0; column < bindings.size(); ++column) {
        if (column != Floor || !workload.isFrame()) trials.emplace_back([&trial, column] { return trial(column); });
    }
    return minimaOfInterleaved(trials, options);
}

}  // namespace

void runWorkloads(const Options& options) {
    std::printf(
        "| ns per operation | LuaSF | sol2 safe | sol2 off |  floor | safe/LuaSF | off/LuaSF | LuaSF/floor |\n");
    std::printf(
        "|------------------|------:|----------:|---------:|-------:|-----------:|----------:|------------:|\n");

    std::vector<double> overSafe;
    std::vector<double> overUnchecked;
    std::vector<double> toFloor;
    for (const Case& workload : listCases("workloads.lua")) {
        const std::vector<double> times = measure(workload, options);
        overSafe.push_back(times[Sol2Safe] / times[Ours]);
        overUnchecked.push_back(times[Sol2Unchecked] / times[Ours]);

        std::printf("| %-16s | %5.0f | %9.0f | %8.0f ", workload.name.c_str(), times[Ours], times[Sol2Safe],
                    times[Sol2Unchecked]);
        if (workload.isFrame()) {
            std::printf("| %6s | %10.2f | %9.2f | %11s |\n", "", overSafe.back(), overUnchecked.back(), "");
        } else {
            toFloor.push_back(times[Ours] / times[Floor]);
            std::printf("| %6.0f | %10.2f | %9.2f | %11.2f |\n", times[Floor], overSafe.back(), overUnchecked.back(),
                        toFloor.back());
        }
        std::fflush(stdout);
    }

    std::printf("\nChecksums agree.\n\n");
    printTarget("Speed over sol2 with safeties on, geometric mean", geometricMean(overSafe), "x", Bound::AtLeast, 4.5);
    printTarget("Speed over sol2 with safeties off, geometric mean", geometricMean(overUnchecked), "x", Bound::AtLeast,
                2.5);
    printTarget("Speed over sol2 with safeties off, worst case", std::ranges::min(overUnchecked), "x", Bound::AtLeast,
                1);
    printTarget("Time against the floor, geometric mean", geometricMean(toFloor), "x", Bound::AtMost, 1.3);
}

void runComponents(const Options& options) {
    const std::array frames{listCases("workloads.lua").back(), listCases("components.lua").back()};
    std::array<double, 2> checksums{};
    const auto trial = [&](std::size_t form) {
        const Run run = runOnce(frames[form], bindings[Ours]);
        checksums[form] = run.checksum;
        return run.nanosecondsPerOperation;
    };
    const std::vector<double> times =
        minimaOfInterleaved({[&] { return trial(0); }, [&] { return trial(1); }}, options);
    if (checksums[0] != checksums[1]) throw std::runtime_error("the two particle frames have different checksums");

    std::printf("| Particle frame | ns |\n|---|--:|\n| With vectors | %.0f |\n| With numbers | %.0f |\n\n", times[0],
                times[1]);
    printTarget("Speed with numbers", times[0] / times[1], "x", Bound::AtLeast, 2);
}

}  // namespace bench
