#pragma once

#include <LuaGlue/Lua.hpp>
#include <LuaGlue/Session.hpp>

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace lua_glue::detail {

struct World;

/// The callbacks of one state. Each has a token, a table that the session anchors until native code drops the callback.
/// The token holds the function while it has no owner; an owner's anchors map the token to the function instead.
struct CallbackRegistry {
    std::shared_ptr<Session> session;
    const World* world = nullptr;
    lua_Integer lastId = 0;
    /// Whether a host thread has been asked to destroy what real-time callbacks closed.
    bool isDestructionPosted = false;

    /// Notes that native code has dropped a callback. Any thread may call it.
    void retire(lua_Integer id) noexcept;
    /// Lets go of the tokens of retired callbacks. The caller holds the VM. Never raises.
    void sweep(lua_State* state) noexcept;

private:
    std::mutex mutex_;
    std::vector<lua_Integer> retired_;
    std::atomic<bool> hasRetired_{false};
};

}  // namespace lua_glue::detail
