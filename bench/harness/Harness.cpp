#include "Harness.hpp"

#include <LuaSF.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <limits>
#include <stdexcept>

namespace bench {
namespace {

double threadClock() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

void throwUnlessOk(lua_State* state, int status) {
    if (status != LUA_OK) throw std::runtime_error(luaL_tolstring(state, -1, nullptr));
}

}  // namespace

State::State() : state_(luaL_newstate()) {
    if (state_ == nullptr) throw std::runtime_error("cannot create a Lua state");
    luaL_openlibs(state_);
}

State::~State() {
    LuaSF_shutdown_state(state_);
    lua_close(state_);
}

void State::call(int arguments, int results) const { throwUnlessOk(state_, lua_pcall(state_, arguments, results, 0)); }

void State::runFile(const std::string& name) const {
    throwUnlessOk(state_, luaL_loadfile(state_, (BENCH_DIR "/" + name).c_str()));
    call(0, 1);
}

void State::collect() const {
    // An object with a finalizer is freed one cycle late.
    lua_gc(state_, LUA_GCCOLLECT);
    lua_gc(state_, LUA_GCCOLLECT);
}

double State::liveBytes() const {
    collect();
    return lua_gc(state_, LUA_GCCOUNT) * 1024.0 + lua_gc(state_, LUA_GCCOUNTB);
}

void openLuaSF(lua_State* state) {
    if (LuaSF_register(state) != 0) throw std::runtime_error("LuaSF_register failed");
}

double cpuSeconds(const std::function<void()>& work) {
    const double start = threadClock();
    work();
    return threadClock() - start;
}

std::vector<double> minimaOfInterleaved(const std::vector<Trial>& trials, const Options& options) {
    std::vector<double> minima(trials.size(), std::numeric_limits<double>::infinity());
    for (int run = 0; run < options.runs; ++run) {
        for (std::size_t index = 0; index < trials.size(); ++index) {
            minima[index] = std::min(minima[index], trials[index]());
        }
    }
    return minima;
}

double geometricMean(const std::vector<double>& ratios) {
    double logarithms = 0;
    for (const double ratio : ratios) logarithms += std::log(ratio);
    return std::exp(logarithms / static_cast<double>(ratios.size()));
}

void printTarget(const char* what, double figure, const char* unit, Bound bound, double target) {
    const bool atLeast = bound == Bound::AtLeast;
    const bool met = atLeast ? figure >= target : figure <= target;
    std::printf("- %s: %.2f%s (target: at %s %g%s, %s)\n", what, figure, unit, atLeast ? "least" : "most", target, unit,
                met ? "met" : "MISSED");
}

}  // namespace bench
