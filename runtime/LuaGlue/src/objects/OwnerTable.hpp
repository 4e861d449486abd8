#pragma once

// Gets from a control block to its owner userdata, without keeping that userdata alive.

#include <LuaGlue/Form.hpp>

#include <vector>

namespace lua_glue::detail {

/// The memory of an owner userdata.
struct Owner : Handle {
    int position = 0;  ///< In the OwnerTable, or 0.
};

/// A Lua table with weak values, in which each owner has a position from its creation to its finalizer. The table has
/// only an array part, so adding an owner hashes nothing.
class OwnerTable {
public:
    /// Adds `owner`, which is on top of the stack. May raise a Lua error or throw, and may run finalizers.
    void add(lua_State* state, Owner& owner);
    /// Frees the position of an owner that is being finalized.
    void remove(Owner& owner) noexcept;
    /// Pushes and returns `owner` if it is still at `position`. Otherwise pushes nil and returns null. `owner` may be
    /// null, or dangle. Raises no Lua error.
    const Handle* push(lua_State* state, int position, const Handle* owner) const noexcept;

private:
    void pushAt(lua_State* state, int position) const noexcept;
    void pushTable(lua_State* state) const noexcept;
    void grow(lua_State* state);

    const void* table_ = nullptr;  ///< The registry keeps it alive.
    int size_ = 0;
    std::vector<int> vacant_;  ///< Has room for all positions, so that a finalizer allocates nothing.
};

}  // namespace lua_glue::detail
