#pragma once

#include <LuaGlue/Lua.hpp>
#include <LuaGlue/Session.hpp>

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace lua_glue::detail {

struct World;

/// The callbacks of one state. Each has a token: a table that the session keeps alive until native code drops the
/// callback. At first the token holds the Lua function. Once the callback is tied to an object, the object's anchor
/// table maps the token to the function instead, so the function lives only while both do.
struct CallbackRegistry {
    std::shared_ptr<Session> session;
    const World* world = nullptr;
    lua_Integer lastId = 0;
    /// Whether work has been posted to destroy the objects that real-time callbacks closed.
    bool isDestructionPosted = false;

    /// Records that native code has dropped the callback `id`. Thread-safe.
    void retire(lua_Integer id) noexcept;
    /// Releases the tokens of retired callbacks. The caller must hold the VM. Raises no Lua error.
    void sweep(lua_State* state) noexcept;

private:
    std::mutex mutex_;
    std::vector<lua_Integer> retired_;
    std::atomic<bool> hasRetired_{false};
};

}  // namespace lua_glue::detail
