#include "VmLock.hpp"

namespace lua_glue::lifecycle {
namespace {

int lockMutex(lua_State* /*state*/, void* mutex) noexcept {
    static_cast<std::recursive_mutex*>(mutex)->lock();
    return 1;
}

int tryLockMutex(lua_State* /*state*/, void* mutex) noexcept {
    return static_cast<std::recursive_mutex*>(mutex)->try_lock() ? 1 : 0;
}

void unlockMutex(lua_State* /*state*/, void* mutex) noexcept { static_cast<std::recursive_mutex*>(mutex)->unlock(); }

}  // namespace

VmLock::VmLock(lua_State* mainState) noexcept
    : mainState_(mainState), builtIn_({lockMutex, tryLockMutex, unlockMutex, &builtInMutex_}) {}

HookGeneration* VmLock::acquire(Blocking blocking) noexcept {
    while (true) {
        HookGeneration* generation = current_;
        if (!acquire(*generation, blocking)) return nullptr;
        if (generation == current_) return generation;
        release(*generation);
    }
}

bool VmLock::acquire(const HookGeneration& generation, Blocking blocking) const noexcept {
    const Hooks& hooks = generation.hooks;
    return (blocking == Blocking::Yes ? hooks.enter : hooks.tryEnter)(mainState_, hooks.context) != 0;
}

void VmLock::release(const HookGeneration& generation) const noexcept {
    if (auto* cache = holderCache_.load(std::memory_order_relaxed)) cache->store({}, std::memory_order_relaxed);
    generation.hooks.leave(mainState_, generation.hooks.context);
}

bool VmLock::confirmsOwnership(const HookGeneration& generation) const noexcept {
    if (&generation != current_) return false;
    // A host can release its own lock without telling LuaGlue, but not the built-in one.
    if (&generation == &builtIn_) return true;
    const StateOwnsExecutionHook owns = generation.owns;
    return owns != nullptr && owns(mainState_, generation.hooks.context) != 0;
}

HookGeneration& VmLock::prepare(const Hooks& hooks) {
    if (hooks.enter == nullptr) return builtIn_;
    const std::lock_guard guard(generationsMutex_);
    return generations_.emplace_front(hooks);
}

bool VmLock::setOwnershipProbe(StateOwnsExecutionHook owns) noexcept {
    HookGeneration* generation = current_;
    if (generation == &builtIn_) return false;
    generation->owns = owns;
    return true;
}

}  // namespace lua_glue::lifecycle
