#pragma once

// Marks objects busy while a call uses them. The arguments of a running call are busy, and so is every object that they
// link to, directly or indirectly.
//
// Following the links of every call would be slow, and the result is seldom needed. So a scope first marks only its own
// arguments, and is "pending". Its links are followed only when another call wants to modify an object that has
// holders, or to change a link. Until then, `Control::MayBeBusy` keeps objects with holders off the fast path.

#include "objects/Control.hpp"

#include <vector>

namespace lua_glue::detail {

/// Keeps the handles of a call's arguments open: closing one is deferred until the call returns. The call's Lua stack
/// keeps the userdata alive.
class OpenHandles {
public:
    OpenHandles() = default;  // NOLINT(*-member-init): the array is written before it is read
    OpenHandles(const OpenHandles&) = delete;
    OpenHandles& operator=(const OpenHandles&) = delete;
    ~OpenHandles() { releaseAll(); }

    void add(Handle& handle, bool isReference) noexcept {
        handles_[count_++] = {&handle, isReference};
        ++handle.calls;
        if (Lease* lease = isReference ? static_cast<Reference&>(handle).lease : nullptr) ++lease->calls;
    }

    /// Completes the deferred closes, which may destroy objects.
    void releaseAll() noexcept {
        while (count_ != 0) {
            const auto [handle, isReference] = handles_[--count_];
            if (!isReference && !handle->isClosing) [[likely]] {
                --handle->calls;
            } else {
                release(*handle, isReference);
            }
        }
    }

private:
    static void release(Handle& handle, bool isReference) noexcept;

    struct {
        Handle* handle;
        bool isReference;
    } handles_[maxArguments];
    std::size_t count_ = 0;
};

/// Keeps the objects of one running call alive and busy.
class BusyScope {
public:
    /// Holds the objects among the first `count` values on the stack, marks them busy, and keeps their handles open.
    BusyScope(lua_State* state, int count);
    BusyScope(const BusyScope&) = delete;
    BusyScope& operator=(const BusyScope&) = delete;
    ~BusyScope() { releaseAll(); }

    /// The innermost scope on this thread. Null inside a callback that has not made a guarded call of its own.
    static BusyScope*& innermost() noexcept;

    [[nodiscard]] World& world() const noexcept { return world_; }
    /// The objects that the scope holds. Linked objects are included only after `followLinks`.
    [[nodiscard]] const std::vector<Control*>& held() const noexcept { return held_; }

    /// Holds one more object as if it were an argument, such as an element of a table argument. Accepts null.
    void add(Control* control);

    /// Clears the busy mark of the objects that the arguments link to, but keeps them alive.
    void unmarkLinked() noexcept;

    /// Records that the call may free memory that `control` owns, so that nested calls return no references into it.
    void markMutated(Control& control);

    /// Clears the busy mark of all held objects, but keeps them alive. Callbacks may then get references into an object
    /// that this call modifies; those are valid until the callback returns.
    void allowChanges() noexcept;
    [[nodiscard]] bool allowsChanges() const noexcept { return allowsChanges_; }
    /// Invalidates the volatile references into every object that this scope has marked as mutated.
    void endReferences() const noexcept;

    /// Follows the links of all pending scopes, which makes `Control::busy` exact for every object. Returns false if
    /// memory ran out.
    static bool followLinks(World& world) noexcept;

    /// Clears `Control::MayBeBusy` if no scope is pending, so calls on the object can take the fast path until one is.
    static void allowFastPath(Control& control) noexcept;

    /// Call this before `holder` gains a link, or loses its link to `dropped`. Pending scopes follow their links first,
    /// because a scope must hold the objects that were linked when it began.
    static void beforeRelinking(Control& holder, Control* dropped) noexcept;

    ListHook<BusyScope> inPending;

protected:
    /// Releases the held objects, which may destroy them.
    void releaseAll() noexcept;

private:
    LUAGLUE_INLINE void hold(Control* control);
    void deferLinks() noexcept;
    bool followOwnLinks() noexcept;

    World& world_;
    OpenHandles open_;
    std::vector<Control*> held_;
    /// The four counts are lengths of prefixes of `held_`.
    std::size_t argumentCount_ = 0;
    std::size_t busyCount_ = 0;
    std::size_t followedCount_ = 0;
    std::size_t changedCount_ = 0;  ///< This prefix includes every object whose `mutatingCall` is this scope.
    bool allowsChanges_ = false;
};

}  // namespace lua_glue::detail
