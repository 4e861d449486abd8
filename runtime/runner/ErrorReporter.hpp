#pragma once

#include <LuaSF/PeriodicTask.hpp>

#include <cstdint>
#include <optional>
#include <string>

struct lua_State;

namespace lua_sf::runner {

struct Game;

/// Whether an error goes to error.log. A callback can fail in every frame, so only the first 100 `Limited` errors of a
/// run are logged.
enum class Logging : std::uint8_t { Limited, Always };

/// Flushes stdout, and writes the message to stderr. After `logErrorsOf`, also appends it to the log.
void report(const char* message, Logging logging = Logging::Limited);

/// Makes `report` also append to error.log in the game's save folder. Call it before any VM exists.
void logErrorsOf(const Game& game);

/// The path of error.log if the last logged error was written successfully, or else an empty string.
std::string errorLogPath();

/// Reports a state's deferred callback errors from a background thread, so that they appear while the script is busy.
class ErrorReporter {
public:
    explicit ErrorReporter(lua_State* state);

    /// Reports the errors that are still queued.
    ~ErrorReporter();

    ErrorReporter(const ErrorReporter&) = delete;
    ErrorReporter& operator=(const ErrorReporter&) = delete;

private:
    void printQueued() const;

    lua_State* state_;
    std::optional<lua_sf::PeriodicTask> printing_;
};

}  // namespace lua_sf::runner
