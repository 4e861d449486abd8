#pragma once

// Gets from a userdata to its C++ object, checks that the object may be used, and opens and closes handles.

#include "objects/Forms.hpp"

namespace lua_glue::detail {

/// The result of `resolve`: what a Lua value refers to.
struct Resolved {
    const Form* form = nullptr;   ///< Null if the value is not a userdata of a bound class.
    void* memory = nullptr;       ///< The userdata's own memory.
    void* object = nullptr;       ///< Null if the object cannot be used.
    Control* control = nullptr;   ///< Null for bare values and their aliases.
    const char* fault = nullptr;  ///< Why the object cannot be used, as the end of a sentence for `reject`.

    [[nodiscard]] Reference* reference() const noexcept {
        return form && form->storage == Storage::Reference ? static_cast<Reference*>(memory) : nullptr;
    }

    /// Whether the object lies in memory that its owner may move or free: an element, or a volatile reference.
    [[nodiscard]] bool isMovable() const noexcept {
        return reference() && (reference()->isVolatile || reference()->locate);
    }

    /// See Overwrites.hpp.
    [[nodiscard]] bool isOverwritten() const noexcept {
        if (form && form->storage == Storage::Alias) return static_cast<const AliasData*>(memory)->isOverwritten;
        return reference() && reference()->isOverwritten;
    }

    /// The object as the class `id`, or null if it has another class or cannot be used.
    [[nodiscard]] void* as(TypeId id) const noexcept { return object ? castTo(*form, id, object) : nullptr; }

    /// Throws "this CLASS `complaint`".
    [[noreturn]] void reject(const char* complaint) const { fail("this %s %s", form->type->path, complaint); }

    [[nodiscard]] bool contains(const void* address) const noexcept {
        return object && isWithin(address, object, form->type->size);
    }
};

/// Does what `resolve` does, for any value.
Resolved resolveAny(lua_State* state, int index) noexcept;

/// Inspects the value at `index`. Raises no Lua error. Bare values and open owners are handled inline, since a call
/// resolves its arguments several times.
LUAGLUE_INLINE Resolved resolve(lua_State* state, int index) noexcept {
    const Value* slot = peek(state, index);
    const Form* form = slot ? cachedForm(*slot) : nullptr;
    if (form && form->storage == Storage::Owner) {
        auto* handle = static_cast<Handle*>(memoryOf(*slot));
        Control& control = controlOf(*handle);
        if ((control.flags & (Control::Closed | Control::MayDangle)) == 0 && control.sources.empty()) {
            return {form, handle, handle->address, &control};
        }
    } else if (form && form->storage == Storage::Bare) {
        void* memory = memoryOf(*slot, static_cast<const Userdata*>(slot->object)->userValueCount);
        return {form, memory, memory};
    }
    return resolveAny(state, index);
}

/// Whether any call may use the object: it is open, it is not busy or lent, and it points into no other.
LUAGLUE_INLINE bool isUnrestricted(const Control& control) noexcept {
    constexpr std::uint32_t harmless =
        Control::RunsLua | Control::Volatile | Control::MayBeBusy | Control::CallbackLoans;
    if (control.busy != 0 || (control.flags & ~harmless) != 0) return false;
    return (control.flags & Control::MayBeBusy) == 0 || !control.world->pendingScopes.first();
}

/// The fast path of `resolve` and `accessObject` for a reference: its object, if that is valid, unrestricted and not
/// overwritten. Null means that only those functions can tell.
LUAGLUE_INLINE void* unrestrictedObject(const Reference& reference) noexcept {
    if (reference.lease && reference.lease->control != reference.control) return nullptr;
    const Control& control = controlOf(reference);
    if (!isUnrestricted(control) || reference.isOverwritten || reference.loanGeneration != control.loanGeneration ||
        (reference.isVolatile && reference.generation != control.generation)) {
        return nullptr;
    }
    if (!reference.locate) return reference.address;
    void* element =
        reference.removals == control.removals ? reference.locate(reference.address, reference.index) : nullptr;
    return element ? static_cast<char*>(element) + reference.offset : nullptr;
}

/// Exceptions that a call gets from the checks of `accessObject`.
struct AccessExceptions {
    bool allowsBusy = false;  ///< The call may modify a busy object.
    /// The call's receiver. The call may use an object that is lent to this receiver.
    const Control* receiver = nullptr;
    bool allowsOverwritten = false;  ///< The call uses the reference's location, and does not copy its value.
};

/// Returns the object of `value` as the class `id`. Returns null if it has another class, or is closed, read-only,
/// busy, lent or overwritten in a way that forbids the access.
void* accessObject(const Resolved& value, TypeId id, bool writable, AccessExceptions permit, Why* why) noexcept;

/// Does what `pushOwnerAt` does, for a reference.
void pushOwnerOfReference(lua_State* state, int index) noexcept;

/// Pushes the owner userdata behind the value at `index`, which has the object's anchor table. For a reference that is
/// the owner that its lease keeps, or nil. Any other value is pushed itself.
LUAGLUE_INLINE void pushOwnerAt(lua_State* state, int index) noexcept {
    const Form* form = formOf(state, index);
    form && form->storage == Storage::Reference ? pushOwnerOfReference(state, index) : quick::pushValue(state, index);
}

/// Pushes a new owner userdata, which is closed until `openOwner` gives it an object. May throw; raises no Lua error.
Handle& pushEmptyOwner(lua_State* state, World& world, TypeId id);

/// Gives an empty owner its object. The owner takes over one use of `control`, which the caller has counted.
void openOwner(Handle& owner, void* object, Control& control) noexcept;

/// Closes an owner or a lease, and releases its use. If running calls have it as an argument, the last of them does
/// that.
void close(Handle& handle) noexcept;
/// Closes a reference, deferring like `close`. Closing a lease's last reference closes the lease.
void closeReference(Reference& reference) noexcept;

/// The `__close` of owners and references.
int closeHandle(lua_State* state);
/// The `__gc` of owners.
int finalizeOwner(lua_State* state);
/// `__eq` of classes that have no operator==.
int isSameObject(lua_State* state);

}  // namespace lua_glue::detail
