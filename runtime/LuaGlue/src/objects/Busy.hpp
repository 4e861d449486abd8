#pragma once

// The objects of a call that has not returned, and all that they link to, are busy.
//
// Most such calls end with nobody having asked about the linked objects, so a scope marks only its own objects at
// first, and is then "pending". Its links are followed when the answer matters: when another call would change an
// object that has holders, or would change links. Meanwhile `Control::Linked` keeps objects that have holders off the
// shortcuts.

#include "objects/Control.hpp"

#include <vector>

namespace lua_glue::detail {

/// Defers closing the handles of a call's arguments, which the call's stack keeps.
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

    /// May destroy objects.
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

class BusyScope {
public:
    /// Holds the objects among the first `count` values on the stack, and keeps their handles open.
    BusyScope(lua_State* state, int count);
    BusyScope(const BusyScope&) = delete;
    BusyScope& operator=(const BusyScope&) = delete;
    ~BusyScope() { releaseAll(); }

    /// The innermost scope on this thread, unless a callback has been entered since.
    static BusyScope*& innermost() noexcept;

    [[nodiscard]] World& world() const noexcept { return world_; }
    /// Without what those objects link to, unless `followLinks` has been called.
    [[nodiscard]] const std::vector<Control*>& held() const noexcept { return held_; }

    /// Treats an object inside an argument like the arguments themselves.
    void add(Control* control);

    /// Keeps what the arguments link to alive, but no longer busy.
    void freeLinks() noexcept;

    /// Says that the call may free what `control` manages, so that no other call hands out a reference into that.
    void changes(Control& control);

    /// Keeps all its objects alive, but none of them busy. Other calls may then hand out references into what this one
    /// changes, and those last until it goes on.
    void allowChanges() noexcept;
    [[nodiscard]] bool allowsChanges() const noexcept { return allowsChanges_; }
    /// Ends those references.
    void endReferences() const noexcept;

    /// Makes `Control::busy` exact for every object. Returns false if there was no memory for that.
    static bool followLinks(World& world) noexcept;

    /// Lets `control` take shortcuts until the next scope is pending.
    static void allowShortcuts(Control& control) noexcept;

    /// To be called before `holder` gains a link, or loses the one to `dropped`: a scope holds what its objects linked
    /// to when it began.
    static void beforeRelinking(Control& holder, Control* dropped) noexcept;

    ListHook<BusyScope> inPending;

protected:
    /// May destroy objects.
    void releaseAll() noexcept;

private:
    void hold(Control* control);
    void deferLinks() noexcept;
    bool followOwnLinks() noexcept;

    World& world_;
    OpenHandles open_;
    std::vector<Control*> held_;
    /// Each of these counts a run at the start of `held_`.
    std::size_t argumentCount_ = 0;
    std::size_t busyCount_ = 0;
    std::size_t followedCount_ = 0;
    std::size_t changedCount_ = 0;  ///< All that have this scope as their changer are in it.
    bool allowsChanges_ = false;
};

}  // namespace lua_glue::detail
