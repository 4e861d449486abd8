#pragma once

// Objects that the host lends by pointer, and may take back.
//
// Each address has a control block with no object, which its references share. Taking it back closes the block until it
// is lent again, and moves its `loan` on, as the end of a callback does. The block stays while the host's object may
// use something that a script gave it.

#include "objects/Handles.hpp"

#include <memory>
#include <utility>

namespace lua_glue::detail {

/// Makes the world's table of lent objects if it is new. May raise or throw.
void prepareLending(lua_State* state, World& world);

/// Pushes a reference to `object`: into its owner if Lua owns it, and otherwise a loan. `source` is the index of the
/// object that gave it out, and may own it, or 0. Returns whether it is a loan. Throws; never raises.
bool pushLent(lua_State* state, World& world, const Class& type, void* object, bool readOnly, int source = 0);

/// Whether a handle that `pushLent` gave for a loan is what it would give again.
bool renewLoan(Reference& reference);

/// The block of the object that is on loan at exactly `address`, or null.
Control* findLent(const World& world, const void* address) noexcept;

/// Ends the loans that overlap these bytes, and those that came from them.
void revoke(LentObjects& lent, const void* start, std::size_t size) noexcept;
void revokeAll(LentObjects& lent) noexcept;
/// The same for the loan at exactly `address`, and not for one around it.
void endLoanAt(LentObjects& lent, const void* address) noexcept;

/// Keeps `owner` while Lua has a handle on the block.
void attachOwner(Control& control, std::shared_ptr<void> owner);
std::shared_ptr<void> attachedOwner(const Control& control) noexcept;

/// Where the script's fields of a lent object are kept until it is taken back, or null for any other block.
std::shared_ptr<void>* fieldsOfLent(const Control& control) noexcept;

/// While one is alive, the pointers that codecs push on this thread are the host's to lend.
class HostPush {
public:
    HostPush() noexcept : wasActive_(std::exchange(isActive(), true)) {}
    HostPush(const HostPush&) = delete;
    HostPush& operator=(const HostPush&) = delete;
    ~HostPush() { isActive() = wasActive_; }

    static bool& isActive() noexcept;

private:
    bool wasActive_;
};

}  // namespace lua_glue::detail
