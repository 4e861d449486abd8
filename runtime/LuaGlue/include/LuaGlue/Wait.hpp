#pragma once

#include <LuaGlue/Export.hpp>

struct lua_State;

namespace lua_glue {

class Session;

/// Surrounds a native call that blocks. If the host has called SetStateLeavesDuringWaits, the constructor releases all
/// of this thread's entries into the VM, and the destructor takes them back. Do not use Lua in between.
///
/// Other Lua code can run from the start of the constructor to the end of the destructor, so mark the call's objects
/// busy first. The thread keeps the VM where leaving would be unsafe: in a callback, in a finalizer, under
/// TryEnterState, while it holds another VM that it entered later, and while another thread is already blocked in a
/// WaitScope.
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
