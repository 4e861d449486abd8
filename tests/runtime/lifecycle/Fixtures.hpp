#pragma once

#include <LuaGlue/Lifecycle.hpp>
#include <LuaGlue/Lua.hpp>
#include <LuaGlue/Session.hpp>
#include <LuaGlue/Wait.hpp>

#include <array>
#include <atomic>
#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <thread>

#include "../support/Check.hpp"

template <class Body>
void onAnotherThread(Body body) {
    std::thread(body).join();
}

template <class Condition>
void waitUntil(Condition holds) {
    while (!holds()) std::this_thread::yield();
}

/// Whether no thread holds the VM.
inline bool isFree(lua_State* state) {
    bool entered = false;
    onAnotherThread([&] { entered = lua_glue::TryExecutionScope(state).active(); });
    return entered;
}

inline void runLua(lua_State* state, const char* code) {
    if (luaL_dostring(state, code) != LUA_OK) CHECK_EQ(std::string(lua_tostring(state, -1)), "no error");
}

/// The oldest deferred error, or "none".
inline std::string takeError(lua_State* state) {
    std::array<char, 1024> buffer{};
    return lua_glue::TakeDeferredCallbackError(state, buffer.data(), buffer.size()) == 1 ? buffer.data() : "none";
}

/// A state that LuaGlue has not seen. It is closed without a shutdown.
class BareVm {
public:
    explicit BareVm(lua_State* created = luaL_newstate()) : state(created) { luaL_openlibs(state); }
    ~BareVm() { close(); }

    BareVm(const BareVm&) = delete;
    BareVm& operator=(const BareVm&) = delete;

    void close() {
        if (state != nullptr) lua_close(state);
        state = nullptr;
    }

    /// Defines a global function that calls `body` with the running Lua thread.
    void define(const char* name, std::function<void(lua_State*)> body) {
        lua_pushlightuserdata(state, &bodies_.emplace_back(std::move(body)));
        lua_pushcclosure(state, callBody, 1);
        lua_setglobal(state, name);
    }

    lua_State* state;

private:
    static int callBody(lua_State* running) {
        (*static_cast<std::function<void(lua_State*)>*>(lua_touserdata(running, lua_upvalueindex(1))))(running);
        return 0;
    }

    std::list<std::function<void(lua_State*)>> bodies_;
};

/// An initialized state.
class Vm : public BareVm {
public:
    explicit Vm(lua_State* created = luaL_newstate()) : BareVm(created), session(lua_glue::Session::of(state)) {
        CHECK(session != nullptr);
    }

    std::shared_ptr<lua_glue::Session> session;
};

/// A host's recursive lock that counts its use.
class HostLock {
public:
    int install(lua_State* state) { return lua_glue::SetStateExecutionHooks(state, enter, tryEnter, leave, this); }

    static int enter(lua_State* state, void* context) noexcept {
        auto& self = *static_cast<HostLock*>(context);
        ++self.enters;
        if (self.refusals > 0) {
            --self.refusals;
            return 0;
        }
        self.mutex_.lock();
        return self.noteLocked(state);
    }

    static int tryEnter(lua_State* state, void* context) noexcept {
        auto& self = *static_cast<HostLock*>(context);
        ++self.tries;
        return self.mutex_.try_lock() ? self.noteLocked(state) : 0;
    }

    static void leave(lua_State* state, void* context) noexcept {
        auto& self = *static_cast<HostLock*>(context);
        CHECK(owns(state, context) != 0);
        if (--self.depth == 0) self.owner_ = std::thread::id();
        self.mutex_.unlock();
    }

    static int owns(lua_State* /*state*/, void* context) noexcept {
        return static_cast<HostLock*>(context)->owner_.load() == std::this_thread::get_id() ? 1 : 0;
    }

    std::atomic<int> enters{0};
    std::atomic<int> tries{0};
    std::atomic<int> depth{0};
    /// How many blocking entries to refuse next.
    std::atomic<int> refusals{0};
    std::atomic<lua_State*> lastState{nullptr};

private:
    int noteLocked(lua_State* state) noexcept {
        ++depth;
        owner_ = std::this_thread::get_id();
        lastState = state;
        return 1;
    }

    std::recursive_mutex mutex_;
    std::atomic<std::thread::id> owner_;
};
