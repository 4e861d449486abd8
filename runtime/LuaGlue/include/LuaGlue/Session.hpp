#pragma once

// What callback code needs from the state lifecycle. No function here raises a Lua error.

#include <LuaGlue/Export.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

struct lua_State;

namespace lua_glue {

/// One main state, from its initialization to its shutdown. The object may outlive the state: it then refuses entry,
/// even if another state has the same address. Any thread may call any member unless it says otherwise.
class LUAGLUE_API Session {
public:
    /// The session of the running Lua thread `state`, whose VM the caller holds. Initializes a state that is new.
    /// Null after shutdown, or when memory runs out.
    [[nodiscard]] static std::shared_ptr<Session> of(lua_State* state) noexcept;

    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// Usable only inside an active scope. Another thread may be parked in a C function on this stack.
    [[nodiscard]] lua_State* mainState() const noexcept { return mainState_; }

    [[nodiscard]] bool isShutDown() const noexcept;

    /// Pushes the table whose contents live until shutdown; luaL_ref may be used on it. The caller holds the VM and
    /// has one free stack slot. After shutdown it pushes nothing and returns false.
    [[nodiscard]] bool pushSessionTable(lua_State* state) const noexcept;

    /// Queues "label: message" for TakeDeferredCallbackError. Never blocks or allocates.
    void deferError(std::string_view label, std::string_view message) noexcept;

    /// Runs `handler` once at quiesce, in place of an earlier handler with the same `key`. It is not given an entry,
    /// so it may wait for a producer. Returns false, keeping nothing, once quiesce has begun.
    bool onQuiesce(const void* key, std::function<void()> handler);

    /// Queues `work` without waiting for the VM. It runs, in order and holding the VM, when a host thread next enters
    /// or leaves, but never under a try-entry or inside a callback. An exception from it becomes a deferred error.
    /// Returns false, keeping nothing, once quiesce has begun.
    bool post(std::function<void()> work);

    /// Runs posted work now, under the same conditions. The caller holds the VM.
    void deliverPosted() noexcept;

protected:
    explicit Session(lua_State* mainState) noexcept : mainState_(mainState) {}
    ~Session() = default;

private:
    lua_State* mainState_;
};

/// Holds the VM for one callback. It reuses an enclosing entry if the lock is the built-in one, or if the host's
/// ownership probe confirms it. It is inactive after shutdown, past the depth limit, or if a hook refuses.
/// `session` must outlive it, and no Lua error may be raised across it.
class LUAGLUE_API CallbackScope {
public:
    /// Waits for the VM.
    explicit CallbackScope(Session& session) noexcept : CallbackScope(session, true) {}
    ~CallbackScope();

    CallbackScope(const CallbackScope&) = delete;
    CallbackScope& operator=(const CallbackScope&) = delete;

    [[nodiscard]] bool active() const noexcept { return active_; }

protected:
    CallbackScope(Session& session, bool mayBlock) noexcept;

private:
    std::uint64_t entry_ = 0;
    bool active_ = false;
};

/// For real-time threads: inactive where CallbackScope would wait. It takes no global lock and allocates nothing.
class LUAGLUE_API TryCallbackScope : public CallbackScope {
public:
    explicit TryCallbackScope(Session& session) noexcept : CallbackScope(session, false) {}
};

}  // namespace lua_glue
