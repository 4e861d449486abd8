#include <LuaSF/PeriodicTask.hpp>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

namespace lua_sf {

class PeriodicTask::Scheduler {
public:
    // Never destroyed, because a host's static streams may be destroyed after this file's statics.
    static Scheduler& instance() {
        static auto* const scheduler = new Scheduler;
        return *scheduler;
    }

    void add(PeriodicTask& task) {
        const std::scoped_lock lock(mutex_);
        if (!thread_.joinable()) thread_ = std::thread([this] { runTasks(); });
        tasks_.insert(&task);
        if (task.period_ < tick_) changed_.notify_all();
    }

    void remove(PeriodicTask& task) noexcept {
        std::unique_lock lock(mutex_);
        finished_.wait(lock, [&] { return running_ != &task; });
        tasks_.erase(&task);
        if (!tasks_.empty()) return;
        std::thread ending = std::move(thread_);
        lock.unlock();
        changed_.notify_all();
        ending.join();
    }

private:
    void runTasks() {
        std::unique_lock lock(mutex_);
        while (thread_.get_id() == std::this_thread::get_id()) {
            // Tasks may be added or removed while the mutex is unlocked, so the iterator is looked up again after each.
            for (auto next = tasks_.begin(); next != tasks_.end();) {
                PeriodicTask* task = running_ = *next;
                lock.unlock();
                task->work_();
                lock.lock();
                running_ = nullptr;
                finished_.notify_all();
                next = tasks_.upper_bound(task);
            }
            tick_ = longestTick;
            for (const PeriodicTask* task : tasks_) tick_ = (std::min)(tick_, task->period_);
            changed_.wait_for(lock, tick_);
        }
    }

    static constexpr std::chrono::milliseconds longestTick{1000};

    std::mutex mutex_;
    std::condition_variable changed_;
    std::condition_variable finished_;
    std::set<PeriodicTask*> tasks_;
    PeriodicTask* running_ = nullptr;
    std::chrono::milliseconds tick_ = longestTick;
    std::thread thread_;
};

PeriodicTask::PeriodicTask(std::chrono::milliseconds period, std::function<void()> work)
    : period_(period), work_(std::move(work)) {
    Scheduler::instance().add(*this);
}

PeriodicTask::~PeriodicTask() { Scheduler::instance().remove(*this); }

}  // namespace lua_sf
