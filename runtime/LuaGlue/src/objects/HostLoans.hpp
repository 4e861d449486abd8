#pragma once

// Host loans: objects that the host passes to Lua by pointer, and may revoke.
//
// Each lent address has a control block that owns no object, and that all references to the address share. Revoking
// closes the block until the address is lent again, and advances its `loanGeneration`, which invalidates the old
// references for good. The block itself stays while it has links, because the host's object may still use what a script
// gave it.

#include "objects/Handles.hpp"

#include <memory>
#include <utility>

namespace lua_glue::detail {

/// Creates the world's table of host loans, unless it exists. May raise a Lua error or throw.
void prepareHostLoans(lua_State* state, World& world);

/// Pushes a reference to `object`. It is a loan, unless Lua owns the object or `source` is on loan to a callback.
/// `source` is the stack index of the object whose method returned `object` and which may own it, or 0. Returns whether
/// a host loan was pushed. May throw; raises no Lua error.
bool pushHostLoan(lua_State* state, World& world, const Class& type, void* object, bool readOnly, int source = 0);

/// Whether `reference`, which `pushHostLoan` returned earlier, is still valid and can be pushed again.
bool isLoanCurrent(Reference& reference);

/// The control block of the object that is on loan at exactly `address`, or null.
Control* findHostLoan(const World& world, const void* address) noexcept;

/// Ends the loans that overlap the `size` bytes at `start`, and the loans that were obtained from those. Unless
/// `arePointersCleared`, the objects that link to them become unusable.
void revoke(HostLoans& loans, const void* start, std::size_t size, bool arePointersCleared) noexcept;
/// Ends all loans, except those that have an attached owner.
void revokeAll(HostLoans& loans) noexcept;
/// Ends the loan at exactly `address`, and the loans obtained from it. A loan that merely contains `address` goes on.
void endLoanAt(HostLoans& loans, const void* address) noexcept;

/// Keeps `owner`, a smart pointer to the lent object, alive while Lua has a handle to `control`.
void attachOwner(Control& control, std::shared_ptr<void> owner);
/// The smart pointer that `attachOwner` stored for a host loan, or null.
std::shared_ptr<void> attachedOwner(const Control& control) noexcept;

/// The storage for the fields that scripts add to a lent object, which is cleared when the loan ends. Null if `control`
/// is not a host loan.
std::shared_ptr<void>* fieldsOfHostLoan(const Control& control) noexcept;

/// While a HostPush exists, raw pointers that codecs push on this thread become host loans.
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
