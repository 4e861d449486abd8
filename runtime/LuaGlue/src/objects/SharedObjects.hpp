#pragma once

// Objects that native code shares with Lua through std::shared_ptr. Such an object can outlive its control block and
// even the state, so the block's links are saved here until the object is destroyed. Native code holds only an ordinary
// std::shared_ptr, which any thread may drop at any time.

#include "objects/World.hpp"

#include <map>

namespace lua_glue::detail {

/// The record of one shared object, which lasts until the object expires.
struct Share {
    lua_Integer id = 0;          ///< The object's key in the registry's tables of shared objects.
    Control* control = nullptr;  ///< Null while nothing in Lua uses the object.
    const Class* type = nullptr;
    void* object = nullptr;
    bool isConst = false;
    bool runsLua = false;
    /// The links of the object's last control block, by slot. Each link's `data` is a std::shared_ptr to its target.
    std::map<std::string, Link> kept;
};

/// The shared objects of one state.
struct SharedObjects {
    using Shares = std::map<std::weak_ptr<void>, Share, std::owner_less<>>;

    SharedObjects() = default;
    SharedObjects(const SharedObjects&) = delete;
    SharedObjects& operator=(const SharedObjects&) = delete;
    /// Moves the saved links of objects that are still alive to a process-wide list, which is pruned whenever a state
    /// closes.
    ~SharedObjects();

    static SharedObjects& of(World& world);

    /// The record for the ownership group of `object`. A new record describes `object` as a `type`.
    Share& entryOf(const std::shared_ptr<void>& object, const Class& type);

    /// Makes `control`, which must not own anything yet, the control block of `share`.
    static void attach(Control& control, Share& share, std::shared_ptr<void> object);

    /// Creates a control block with one use for a share that has none.
    static Control& createBlock(World& world, Share& share, std::shared_ptr<void> object);

    /// Moves the saved links of a share, and of the shares that they lead to, back into control blocks. There they can
    /// be replaced, and cycles among them can be collected.
    void restoreLinks(Share& first);

    /// A std::shared_ptr to the object of `control`. If Lua owns the object exclusively, it becomes shared. Null if Lua
    /// neither owns nor shares the object.
    static std::shared_ptr<void> sharedObjectOf(Control& control);

    Shares shares;
    lua_Integer lastId = 0;
    bool isSwept = false;  ///< The finalizer that sweeps `shares` after each collection is installed.
};

/// The registry key of the table of anchor tables, by Share::id. An entry is false while only Lua has the object.
inline RegistryKey sharedAnchorsKey;

/// Called when a guarded call ends. If native code has obtained a std::shared_ptr to the object by itself, as from
/// `shared_from_this`, keeps the object's callbacks alive for it. Raises no Lua error and allocates nothing.
void anchorIfShared(lua_State* state, const Control& control) noexcept;

}  // namespace lua_glue::detail
