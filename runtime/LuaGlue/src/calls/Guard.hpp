#pragma once

#include "objects/Busy.hpp"
#include "objects/World.hpp"

#include <vector>

namespace lua_glue::detail {

/// The scope of a native call during which Lua code may run: through a callback, on another thread while the call
/// blocks, or in a finalizer when creating a link allocates. The arguments and all objects that they link to are busy,
/// so closing one is deferred and modifying one is an error. Callbacks on this thread report their errors to the guard.
class Guard : public BusyScope {
public:
    Guard(lua_State* state, int count);
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard();

    /// The innermost guard on this thread, or null. The cast is safe because every BusyScope is a Guard.
    static Guard* current() noexcept { return static_cast<Guard*>(innermost()); }

    [[nodiscard]] lua_State* state() const noexcept { return state_; }
    /// Whether a callback has raised an error during the call.
    [[nodiscard]] bool failed() const noexcept { return failed_; }

    /// Pops a callback's error, and stores it to be raised in the calling script.
    void keepError(lua_State* state) noexcept;
    /// Pushes the stored error. Throws if there was no memory to store it.
    void pushError();

    /// The ids of the callbacks that this call has created and not yet tied to an object.
    std::vector<lua_Integer> newCallbacks;

private:
    lua_State* state_;
    BusyScope* outer_;
    bool failed_ = false;
};

}  // namespace lua_glue::detail
