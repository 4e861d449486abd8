#pragma once

#include <LuaSF.hpp>

#include <chrono>
#include <functional>

namespace lua_sf {

/// Calls `work` on a background thread at least once per `period`, until the task is destroyed. All tasks of the
/// process share one thread, which ends with the last task.
///
/// Work on behalf of an audio thread is polled like this, because waking another thread would need a lock that the
/// audio thread must not wait for.
class LUASF_API PeriodicTask {
public:
    /// `work` must not throw, wait for a VM or destroy its own task.
    PeriodicTask(std::chrono::milliseconds period, std::function<void()> work);
    PeriodicTask(const PeriodicTask&) = delete;
    PeriodicTask& operator=(const PeriodicTask&) = delete;
    /// Blocks until a running call of `work` has returned.
    ~PeriodicTask();

private:
    class Scheduler;

    std::chrono::milliseconds period_;
    std::function<void()> work_;
};

}  // namespace lua_sf
