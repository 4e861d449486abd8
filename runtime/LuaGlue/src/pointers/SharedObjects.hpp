#pragma once

// Objects that native code shares with Lua. Such an object can outlive its control block, and the state, so what the
// block kept alive for it is kept here until the object is gone. Native code only ever holds a plain std::shared_ptr,
// which any thread may drop at any time.

#include "objects/World.hpp"

#include <map>

namespace lua_glue::detail {

struct Share {
    lua_Integer id = 0;          ///< Its key in the Lua side's tables.
    Control* control = nullptr;  ///< Null while Lua has no use of it.
    const Class* type = nullptr;
    void* object = nullptr;
    bool isConst = false;
    bool runsLua = false;
    /// The links of its last block, by slot. Each has a std::shared_ptr to its target as its data.
    std::map<std::string, Link> kept;
};

struct SharedObjects {
    using Shares = std::map<std::weak_ptr<void>, Share, std::owner_less<>>;

    SharedObjects() = default;
    SharedObjects(const SharedObjects&) = delete;
    SharedObjects& operator=(const SharedObjects&) = delete;
    /// What surviving objects need passes to the process, and is looked at again whenever a state closes.
    ~SharedObjects();

    static SharedObjects& of(World& world);

    /// The entry of the object's owner. A new one describes `object` as a `type`.
    Share& entryOf(const std::shared_ptr<void>& object, const Class& type);

    /// Makes `control`, which owns nothing else, the share's block.
    static void attach(Control& control, Share& share, std::shared_ptr<void> object);

    /// Makes a block with one use for a share that has none.
    static Control& createBlock(World& world, Share& share, std::shared_ptr<void> object);

    /// Turns what a share has kept into links of its new block, where they can be replaced and their cycles found.
    void restoreLinks(Share& first);

    /// The object of a block that owns or shares it, which then shares it; otherwise null.
    static std::shared_ptr<void> sharedObjectOf(Control& control);

    Shares shares;
    lua_Integer lastId = 0;
    bool isSwept = false;
};

/// Keeps the callbacks of a shared object for native code, if the call that is ending has taken a pointer that Lua did
/// not give it, as from `shared_from_this`. Never raises or allocates.
void anchorIfShared(lua_State* state, const Control& control) noexcept;

}  // namespace lua_glue::detail
