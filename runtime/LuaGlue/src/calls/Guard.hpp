#pragma once

#include "objects/World.hpp"

#include <vector>

namespace lua_glue::detail {

/// A native call that may run Lua or leave the VM, or that links objects: any allocation can run a finalizer. Its
/// arguments, and all that they link to, are busy meanwhile, so closing them is deferred and changing them raises.
/// Callbacks on this thread report to it.
class Guard {
public:
    Guard(lua_State* state, int count);
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard();

    /// The innermost guard on this thread, unless a callback has been entered since.
    static Guard*& current() noexcept;

    [[nodiscard]] lua_State* state() const noexcept { return state_; }
    [[nodiscard]] const std::vector<Control*>& held() const noexcept { return held_; }
    [[nodiscard]] const World& world() const noexcept { return world_; }
    [[nodiscard]] bool failed() const noexcept { return failed_; }

    /// Keeps what the arguments link to alive, but no longer busy.
    void freeLinks() noexcept;

    /// Treats an object inside an argument like the arguments themselves.
    void add(Control* control);

    /// Says that the call may free what `control` manages, so that no other call hands out a reference into that.
    void changes(Control& control) noexcept {
        if (control.busy != 0 && !control.changer) control.changer = this;
    }

    /// Pops a callback's error and keeps it for the calling script.
    void keepError(lua_State* state) noexcept;
    /// Pushes the error that was kept.
    void pushError() noexcept;

    /// The callbacks made during this call that no object has taken yet.
    std::vector<lua_Integer> newCallbacks;

private:
    void hold(Control* control);
    /// Holds all that `held_[first]` and those after it lead to.
    void holdLinks(std::size_t first);
    void releaseAll() noexcept;

    lua_State* state_;
    World& world_;
    Guard* outer_;
    /// Those of the arguments, which the call's stack keeps.
    Handle* handles_[maxArguments];
    std::size_t handleCount_ = 0;
    std::vector<Control*> held_;
    /// The arguments come first in `held_`, and so do the objects that are busy.
    std::size_t argumentCount_ = 0;
    std::size_t busyCount_ = 0;
    bool failed_ = false;
};

}  // namespace lua_glue::detail
