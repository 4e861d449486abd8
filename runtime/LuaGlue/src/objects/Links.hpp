#pragma once

// Links, by which one object keeps another alive. A link has two sides. The native side is in the holder's control
// block; it orders destruction, and is all that memory safety needs. The Lua side is an entry in the holder's anchor
// table, a user value of its owner userdata. It shows the link to Lua's collector, which keeps the target's callbacks
// alive, yet can still collect a callback that captures its own object.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// Pushes the anchor table of `control`, and creates it if necessary. The owner userdata is at the absolute index
/// `owner`; if the value there is not an owner, the table is kept in the registry. May raise a Lua error.
void pushAnchorTable(lua_State* state, int owner, const Control& control);

/// Adds the Lua side of a link. May throw; raises no Lua error.
void anchorLink(lua_State* state, const Control& holder, std::string_view key, const Control& target);

/// The fast path of `Call::retain` for the receiver, which needs no guard because it allocates nothing in Lua. It
/// applies if both objects are plain owners, and the slot is in use. Returns false, and changes nothing, otherwise. May
/// throw; raises no Lua error.
bool replaceLink(lua_State* state, std::string_view slot, int argument);

/// Drops both sides of a link. `key` must not view the link's own key, which is freed. Raises no Lua error.
void removeLink(lua_State* state, Control& holder, std::string_view key);

/// Gives the anchor table on top of the stack weak keys, so that it holds a callback only while the callback's token
/// lives. May raise a Lua error.
void makeAnchorsWeak(lua_State* state);

/// With a table and a key on top of the stack, replaces the key with `table[key]`, which is set to a new table if it is
/// nil. May raise a Lua error.
void pushInnerTable(lua_State* state);

/// Pops two values, and keeps the upper one alive while Lua can reach the lower one. This makes no native link. May
/// throw; raises no Lua error.
void keepWhileReachable(lua_State* state);

/// Makes the object at the index `holder` retain the object at `argument`, and everything that this object retains now.
/// With `isCopied`, the link to the object itself is only a precaution. May throw; raises no Lua error.
void retainWithLinks(lua_State* state, int holder, int argument, bool isCopied = false);

/// Adds `links` to the new object on top of the stack. The running call must hold their targets. May throw; raises no
/// Lua error.
void keepLinks(lua_State* state, const std::vector<Link>& links);

/// The holder of a link: an object, or a member of one, whose links are stored in the object's control block.
struct Holder {
    Control& control;
    std::string prefix;  ///< Prepended to slot names, so that a member's slots differ from its owner's.

    /// Returns the holder at `index`, which may be theState, and pushes its owner userdata or nil. Throws if the holder
    /// is closed.
    static Holder push(lua_State* state, int index);
};

}  // namespace lua_glue::detail
