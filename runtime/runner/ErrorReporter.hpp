#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

struct lua_State;

namespace runner {

/// Writes one line to stderr, after whatever the script has printed.
void report(const char* message);

/// Prints a state's deferred callback errors from a thread of its own, so they show while the script is busy.
class ErrorReporter {
public:
    explicit ErrorReporter(lua_State* state);

    /// Prints the errors that are left.
    ~ErrorReporter();

    ErrorReporter(const ErrorReporter&) = delete;
    ErrorReporter& operator=(const ErrorReporter&) = delete;

private:
    void watch();
    void printQueued() const;

    lua_State* state_;
    std::mutex mutex_;
    std::condition_variable stopRequested_;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace runner
