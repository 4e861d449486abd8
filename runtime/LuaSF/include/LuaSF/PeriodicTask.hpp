#pragma once

#include <LuaSF.hpp>

#include <chrono>
#include <functional>

namespace lua_sf {

/// Runs work at least once a period, for as long as it exists. All tasks of the process share one thread, which ends
/// with the last of them. It serves an audio thread, which may not wait for a lock to wake another.
class LUASF_API PeriodicTask {
public:
    /// `work` must not throw, wait for a VM or destroy its own task.
    PeriodicTask(std::chrono::milliseconds period, std::function<void()> work);
    PeriodicTask(const PeriodicTask&) = delete;
    PeriodicTask& operator=(const PeriodicTask&) = delete;
    /// Waits for the work if it is running.
    ~PeriodicTask();

private:
    class Scheduler;

    std::chrono::milliseconds period_;
    std::function<void()> work_;
};

}  // namespace lua_sf
