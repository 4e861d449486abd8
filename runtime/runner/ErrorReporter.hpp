#pragma once

#include <LuaSF/PeriodicTask.hpp>

#include <optional>

struct lua_State;

namespace runner {

/// Writes one line to stderr, after whatever the script has printed.
void report(const char* message);

/// Prints a state's deferred callback errors from another thread, so they show while the script is busy.
class ErrorReporter {
public:
    explicit ErrorReporter(lua_State* state);

    /// Prints the errors that are left.
    ~ErrorReporter();

    ErrorReporter(const ErrorReporter&) = delete;
    ErrorReporter& operator=(const ErrorReporter&) = delete;

private:
    void printQueued() const;

    lua_State* state_;
    std::optional<lua_sf::PeriodicTask> printing_;
};

}  // namespace runner
