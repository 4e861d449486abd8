#pragma once

// A link has two sides. The native one, in a control block, orders destruction and alone makes it safe. The Lua one, in
// the holder's anchor table, keeps callbacks reachable, so that a closure over its own owner is still collected.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// Pushes the anchor table of `control`, whose root is at the absolute index `root`. May raise.
void pushAnchorTable(lua_State* state, int root, const Control& control);

/// Adds the Lua side of a link. Throws; never raises.
void anchorLink(lua_State* state, const Control& holder, std::string_view key, const Control& target);

/// Drops both sides of a link. `key` must not be the link's own. Never raises.
void removeLink(lua_State* state, Control& holder, std::string_view key);

/// Lets the anchor table on top of the stack hold callbacks only as long as native code does. May raise.
void makeAnchorsWeak(lua_State* state);

/// Replaces the key on top of the stack with the table that it names in the table below, made if need be. May raise.
void pushInnerTable(lua_State* state);

/// Pops two values, and keeps the upper one while Lua can reach the lower. There is no native side. Throws; never
/// raises.
void keepWhileReachable(lua_State* state);

/// Makes the object at `holder` keep the object at `argument` and all that it keeps. Throws; never raises.
void keepWhole(lua_State* state, int holder, int argument);

/// Gives `links`, whose targets the running call holds, to the new object on top of the stack. Throws; never raises.
void keepLinks(lua_State* state, const std::vector<Link>& links);

/// The object that holds a link, or the part of it that does.
struct Holder {
    Control& control;
    std::string prefix;  ///< Keeps the slots of a member apart from its owner's.

    /// Finds the holder at `index`, and pushes its root. Throws if it is closed.
    static Holder push(lua_State* state, int index);
};

}  // namespace lua_glue::detail
