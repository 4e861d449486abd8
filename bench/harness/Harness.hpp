#pragma once

// What every benchmark shares: fresh states, interleaved timing and the way results are printed.

#include <lua.hpp>

#include <functional>
#include <string>
#include <vector>

namespace bench {

struct Options {
    /// How often each contender runs.
    int runs = 21;
};

/// A Lua state with the standard libraries.
class State {
public:
    State();
    ~State();

    State(const State&) = delete;
    State& operator=(const State&) = delete;

    operator lua_State*() const { return state_; }

    /// lua_call that throws the error.
    void call(int arguments, int results) const;

    /// Runs a file in bench/ and leaves its result.
    void runFile(const std::string& name) const;

    /// Frees all garbage, even what has a finalizer.
    void collect() const;

    /// Bytes in use after a full collection.
    [[nodiscard]] double liveBytes() const;

private:
    lua_State* state_;
};

/// LuaSF_register that throws on failure.
void openLuaSF(lua_State* state);

/// Seconds of CPU time that this thread spends in `work`.
double cpuSeconds(const std::function<void()>& work);

/// Makes the compiler compute `value`, and forget what it knew of memory.
template <class T>
void keep(const T& value) {
    asm volatile("" : : "r"(&value) : "memory");
}

/// Sets something up, measures it once, and returns the figure.
using Trial = std::function<double()>;

/// The least figure of each trial. They take turns, so that a slow spell of the machine hits all of them.
std::vector<double> minimaOfInterleaved(const std::vector<Trial>& trials, const Options& options);

double geometricMean(const std::vector<double>& ratios);

enum class Bound { AtLeast, AtMost };

/// Prints a figure beside its target. A miss is reported and is not an error.
void printTarget(const char* what, double figure, const char* unit, Bound bound, double target);

// The benchmarks. Each throws std::runtime_error if a contender fails or gives a wrong answer.
void runWorkloads(const Options& options);
void runComponents(const Options& options);
void runFeatures(const Options& options);
void runTables(const Options& options);
void runSweep(const Options& options);
void runRegistration(const Options& options);
void runEffect(const Options& options);
void runValues(const Options& options);

}  // namespace bench
