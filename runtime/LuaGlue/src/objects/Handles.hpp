#pragma once

// From a userdata to the C++ object that it stands for, and back.

#include "objects/Forms.hpp"

namespace lua_glue::detail {

/// A userdata of ours, looked into.
struct Resolved {
    const Form* form = nullptr;
    void* block = nullptr;       ///< The userdata's own bytes.
    void* object = nullptr;      ///< Null if it cannot be used, for the reason in `fault`.
    Control* control = nullptr;  ///< Null for bare values and their aliases.
    const char* fault = nullptr;

    [[nodiscard]] Reference* reference() const noexcept {
        return form && form->storage == Storage::Reference ? static_cast<Reference*>(block) : nullptr;
    }

    /// The object as the class `id`, or null if it is none or cannot be used.
    [[nodiscard]] void* as(TypeId id) const noexcept { return object ? castTo(*form, id, object) : nullptr; }

    /// Throws "this CLASS `complaint`".
    [[noreturn]] void reject(const char* complaint) const { fail("this %s %s", form->type->path, complaint); }

    [[nodiscard]] bool contains(const void* address) const noexcept {
        return object && isWithin(address, object, form->type->size);
    }

    static bool isWithin(const void* address, const void* start, std::size_t size) noexcept {
        return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) < size;
    }
};

/// Never raises. `form` is null for a value that is not ours.
Resolved resolve(lua_State* state, int index) noexcept;

/// What a call may do with an object that another call is using.
struct Permit {
    bool reentrant = false;
    const Control* receiver = nullptr;  ///< May take back what was lent to it.
};

/// `value` as a class `id` that may be used now, or null.
void* admit(const Resolved& value, TypeId id, bool writable, Permit permit, Why* why) noexcept;

/// Pushes the owner of the handle at `index`, which holds the Lua side of its links; nil if Lua has none.
void pushRoot(lua_State* state, int index) noexcept;

/// Replaces the root on top of the stack with a reference, which takes a use of its control block. Throws; never
/// raises.
void makeReference(lua_State* state, TypeId id, bool readOnly, const Reference& reference);

/// Replaces the parent on top of the stack with an alias of a value inside it. May raise or throw.
void makeAlias(lua_State* state, TypeId id, bool readOnly, void* address);

/// Pushes an owner that is closed until it is given an object. Throws; never raises.
Handle& pushEmptyOwner(lua_State* state, World& world, TypeId id);

/// Drops the handle's use of its object, or leaves that to the running calls that have it as an argument.
void close(Handle& handle) noexcept;

/// `__gc` and `__close`.
int closeHandle(lua_State* state);
/// `__eq` of classes that have no operator==.
int isSameObject(lua_State* state);

}  // namespace lua_glue::detail
