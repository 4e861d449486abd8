#pragma once

#include <LuaGlue/Lifecycle.hpp>

#include <atomic>
#include <forward_list>
#include <mutex>
#include <thread>

namespace lua_glue::lifecycle {

enum class Blocking : bool { No, Yes };

struct Hooks {
    StateEnterHook enter;
    StateTryEnterHook tryEnter;
    StateLeaveHook leave;
    void* context;
};

/// One installed set of hooks. It lives as long as its VmLock, so its address identifies it.
struct HookGeneration {
    explicit HookGeneration(const Hooks& installed) noexcept : hooks(installed) {}

    const Hooks hooks;
    std::atomic<StateOwnsExecutionHook> owns{nullptr};
};

/// The recursive lock of one VM: either the host's hooks or a built-in mutex.
class VmLock {
public:
    explicit VmLock(lua_State* mainState) noexcept;

    /// Takes the current lock, and retries if the hooks are replaced meanwhile. Returns the generation that it took, or
    /// null on failure.
    [[nodiscard]] HookGeneration* acquire(Blocking blocking) noexcept;
    [[nodiscard]] bool acquire(const HookGeneration& generation, Blocking blocking) const noexcept;
    void release(const HookGeneration& generation) const noexcept;

    /// Whether this thread, which acquired `generation` earlier, is known to hold the VM still.
    [[nodiscard]] bool confirmsOwnership(const HookGeneration& generation) const noexcept;

    /// Creates a generation for `hooks`, to be installed later. Null hooks give the built-in generation.
    [[nodiscard]] HookGeneration& prepare(const Hooks& hooks);
    void install(HookGeneration& generation) noexcept { current_ = &generation; }

    [[nodiscard]] bool isBuiltIn() const noexcept { return current_ == &builtIn_; }

    /// Registers a variable in which a thread may cache that it holds the built-in lock. Every release clears the
    /// variable. Null unregisters it.
    void setHolderCache(std::atomic<std::thread::id>* cache) noexcept { holderCache_ = cache; }

    /// Sets the StateOwnsExecutionHook of the current hooks. Returns false if the built-in lock is in use.
    bool setOwnershipProbe(StateOwnsExecutionHook owns) noexcept;

private:
    lua_State* mainState_;
    std::recursive_mutex builtInMutex_;
    HookGeneration builtIn_;
    std::atomic<HookGeneration*> current_{&builtIn_};
    std::atomic<std::atomic<std::thread::id>*> holderCache_{nullptr};

    std::mutex generationsMutex_;
    std::forward_list<HookGeneration> generations_;
};

/// Keeps other threads out of the VM during a lifecycle change. It is not an entry, so it has no depth limit.
class VmGuard {
public:
    explicit VmGuard(VmLock& lock) noexcept : lock_(lock), generation_(lock.acquire(Blocking::Yes)) {}
    ~VmGuard() {
        if (held()) lock_.release(*generation_);
    }

    VmGuard(const VmGuard&) = delete;
    VmGuard& operator=(const VmGuard&) = delete;

    [[nodiscard]] bool held() const noexcept { return generation_ != nullptr; }

private:
    VmLock& lock_;
    const HookGeneration* generation_;
};

}  // namespace lua_glue::lifecycle
