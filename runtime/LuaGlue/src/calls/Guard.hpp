#pragma once

#include "objects/Busy.hpp"
#include "objects/World.hpp"

#include <vector>

namespace lua_glue::detail {

/// A native call that may run Lua or leave the VM, or that links objects: any allocation can run a finalizer. Its
/// arguments, and all that they link to, are busy meanwhile, so closing them is deferred and changing them raises.
/// Callbacks on this thread report to it.
class Guard : public BusyScope {
public:
    Guard(lua_State* state, int count);
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard();

    /// Every scope is a guard.
    static Guard* current() noexcept { return static_cast<Guard*>(innermost()); }

    [[nodiscard]] lua_State* state() const noexcept { return state_; }
    [[nodiscard]] bool failed() const noexcept { return failed_; }

    /// Pops a callback's error and keeps it for the calling script.
    void keepError(lua_State* state) noexcept;
    /// Pushes the error that was kept, or throws if there was no room to keep it.
    void pushError();

    /// The callbacks made during this call that no object has taken yet.
    std::vector<lua_Integer> newCallbacks;

private:
    lua_State* state_;
    BusyScope* outer_;
    bool failed_ = false;
};

}  // namespace lua_glue::detail
