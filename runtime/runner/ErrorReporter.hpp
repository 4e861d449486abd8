#pragma once

#include <LuaSF/PeriodicTask.hpp>

#include <cstdint>
#include <optional>
#include <string>

struct lua_State;

namespace lua_sf::runner {

struct Game;

/// A callback can fail in every frame, so only the first such errors of a run are logged.
enum class Logging : std::uint8_t { WhileFew, Always };

/// Writes one line to stderr, after whatever the script has printed, and to the log if there is one.
void report(const char* message, Logging logging = Logging::WhileFew);

/// From now on, `report` also appends to error.log in the game's save folder. Call it before any VM exists.
void logErrorsOf(const Game& game);

/// The log's path if the last error was written to it, or else nothing.
std::string errorLog();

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

}  // namespace lua_sf::runner
