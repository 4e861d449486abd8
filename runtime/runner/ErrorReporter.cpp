#include "ErrorReporter.hpp"

#include <LuaSF.hpp>

#include <array>
#include <chrono>
#include <cstdio>

namespace runner {

void report(const char* message) {
    std::fflush(stdout);
    std::fprintf(stderr, "luasf: %s\n", message);
    std::fflush(stderr);
}

ErrorReporter::ErrorReporter(lua_State* state) : state_(state), thread_([this] { watch(); }) {}

ErrorReporter::~ErrorReporter() {
    {
        const std::lock_guard guard(mutex_);
        stopping_ = true;
    }
    stopRequested_.notify_one();
    thread_.join();
    printQueued();
}

// It polls, because the audio thread may not take a lock to wake it.
void ErrorReporter::watch() {
    constexpr std::chrono::milliseconds period(50);
    std::unique_lock guard(mutex_);
    while (!stopRequested_.wait_for(guard, period, [this] { return stopping_; })) printQueued();
}

void ErrorReporter::printQueued() const {
    std::array<char, 512> message{};
    while (LuaSF_take_deferred_callback_error(state_, message.data(), message.size()) != 0) report(message.data());
}

}  // namespace runner
