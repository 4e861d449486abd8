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

/// One installation of hooks. It lives as long as its VmLock, so its address identifies it.
struct HookGeneration {
    explicit HookGeneration(const Hooks& installed) noexcept : hooks(installed) {}

    const Hooks hooks;
    std::atomic<StateOwnsExecutionHook> owns{nullptr};
};

/// The recursive lock of one VM: the host's hooks, or a mutex of its own.
class VmLock {
public:
    explicit VmLock(lua_State* mainState) noexcept;

    /// Takes the current generation's lock, even if the hooks are replaced meanwhile. Null if refused.
    [[nodiscard]] HookGeneration* acquire(Blocking blocking) noexcept;
    [[nodiscard]] bool acquire(const HookGeneration& generation, Blocking blocking) const noexcept;
    void release(const HookGeneration& generation) const noexcept;

    /// Whether this thread, which once acquired `generation`, is known to hold the VM still.
    [[nodiscard]] bool confirmsOwnership(const HookGeneration& generation) const noexcept;

    /// A generation to install: a new one, or the built-in one for null hooks.
    [[nodiscard]] HookGeneration& prepare(const Hooks& hooks);
    void install(HookGeneration& generation) noexcept { current_ = &generation; }

    [[nodiscard]] bool isBuiltIn() const noexcept { return current_ == &builtIn_; }

    /// Names a variable, or none, in which a thread may note that it holds the built-in lock. Each release clears it.
    void setHolderNote(std::atomic<std::thread::id>* note) noexcept { holderNote_ = note; }

    /// False if the built-in lock is in use.
    bool setOwnershipProbe(StateOwnsExecutionHook owns) noexcept;

private:
    lua_State* mainState_;
    std::recursive_mutex builtInMutex_;
    HookGeneration builtIn_;
    std::atomic<HookGeneration*> current_{&builtIn_};
    std::atomic<std::atomic<std::thread::id>*> holderNote_{nullptr};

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
