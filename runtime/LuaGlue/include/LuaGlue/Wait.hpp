#pragma once

#include <LuaGlue/Export.hpp>

struct lua_State;

namespace lua_glue {

class Session;

/// Surrounds a native call that waits. If the host has opted in (SetStateLeavesDuringWaits), it gives up all of this
/// thread's entries into the VM and takes them back at the end. Touch nothing of Lua's in between.
///
/// Lua code can run from the start of the constructor to the end of the destructor, so mark the call's objects busy
/// first. The VM is kept where leaving would be unsafe: in a callback, in a finalizer, under a try-entry, while
/// this thread holds a VM that it entered later, and while another thread is already parked in a wait.
class LUAGLUE_API WaitScope {
public:
    /// `state` is the running Lua thread.
    explicit WaitScope(lua_State* state) noexcept;
    ~WaitScope();

    WaitScope(const WaitScope&) = delete;
    WaitScope& operator=(const WaitScope&) = delete;

private:
    Session* left_ = nullptr;
};

}  // namespace lua_glue
