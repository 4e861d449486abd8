#pragma once

// The part of a state's lifecycle that callbacks use. Lifecycle.hpp explains entries. No function here raises a Lua
// error.

#include <LuaGlue/Export.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

struct lua_State;

namespace lua_glue {

/// Represents one main state from InitializeState to ShutdownState. A Session may outlive its state; it then refuses
/// entry, even if a new state has the same address. Members are thread-safe unless they say otherwise.
class LUAGLUE_API Session {
public:
    /// Returns the session of the Lua thread `state`, and starts one if the state has never had one. The caller must
    /// hold the VM. Returns null after shutdown, or when memory runs out.
    [[nodiscard]] static std::shared_ptr<Session> of(lua_State* state) noexcept;

    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// The main Lua thread. Use it only while holding the VM, and leave the values on its stack alone: another thread
    /// may be blocked in a C function there.
    [[nodiscard]] lua_State* mainState() const noexcept { return mainState_; }

    [[nodiscard]] bool isShutDown() const noexcept;

    /// Pushes a table whose contents live until shutdown; luaL_ref may be used on it. The caller must hold the VM and
    /// have one free stack slot. After shutdown, pushes nothing and returns false.
    [[nodiscard]] bool pushSessionTable(lua_State* state) const noexcept;

    /// Queues "label: message" for TakeDeferredCallbackError. Never blocks or allocates.
    void deferError(std::string_view label, std::string_view message) noexcept;

    /// Registers `handler` to run once when the state quiesces, replacing any handler with the same `key`. LuaGlue does
    /// not enter the VM for the handler, so it may wait for a thread that runs callbacks. Returns false, and drops the
    /// handler, once quiescing has begun.
    bool onQuiesce(const void* key, std::function<void()> handler);

    /// Queues `work` without waiting for the VM. Queued work runs in order, holding the VM, when a host thread next
    /// enters or leaves, but never under TryEnterState or inside a callback. An exception from it becomes a deferred
    /// error. Returns false, and drops the work, once quiescing has begun.
    bool post(std::function<void()> work);

    /// Runs the queued work now, unless this thread is under TryEnterState or inside a callback. The caller must hold
    /// the VM.
    void deliverPosted() noexcept;

protected:
    explicit Session(lua_State* mainState) noexcept : mainState_(mainState) {}
    ~Session() = default;

private:
    lua_State* mainState_;
};

/// Holds the VM for one callback. It reuses this thread's existing entry if the lock is the built-in one, or if the
/// host's StateOwnsExecutionHook confirms the entry. `session` must outlive the scope, and no Lua error may be raised
/// across it.
class LUAGLUE_API CallbackScope {
public:
    /// Waits for the VM.
    explicit CallbackScope(Session& session) noexcept : CallbackScope(session, true) {}
    ~CallbackScope();

    CallbackScope(const CallbackScope&) = delete;
    CallbackScope& operator=(const CallbackScope&) = delete;

    /// Whether the scope holds the VM. False after shutdown, beyond `maxEntryDepth`, or if the host's enter hook
    /// failed.
    [[nodiscard]] bool active() const noexcept { return active_; }

protected:
    CallbackScope(Session& session, bool mayBlock) noexcept;

private:
    std::uint64_t entry_ = 0;
    bool active_ = false;
};

/// A CallbackScope for real-time threads, which is inactive instead of waiting. It takes no global lock and allocates
/// nothing.
class LUAGLUE_API TryCallbackScope : public CallbackScope {
public:
    explicit TryCallbackScope(Session& session) noexcept : CallbackScope(session, false) {}
};

}  // namespace lua_glue
