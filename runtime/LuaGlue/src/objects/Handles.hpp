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

    /// Whether it is a part of memory that its owner manages, and so may move or free.
    [[nodiscard]] bool isMovable() const noexcept {
        return reference() && (reference()->isVolatile || reference()->locate);
    }

    /// See Overwrites.hpp.
    [[nodiscard]] bool isOverwritten() const noexcept {
        if (form && form->storage == Storage::Alias) return static_cast<const AliasBlock*>(block)->isOverwritten;
        return reference() && reference()->isOverwritten;
    }

    /// The object as the class `id`, or null if it is none or cannot be used.
    [[nodiscard]] void* as(TypeId id) const noexcept { return object ? castTo(*form, id, object) : nullptr; }

    /// Throws "this CLASS `complaint`".
    [[noreturn]] void reject(const char* complaint) const { fail("this %s %s", form->type->path, complaint); }

    [[nodiscard]] bool contains(const void* address) const noexcept {
        return object && isWithin(address, object, form->type->size);
    }
};

/// Never raises. `form` is null for a value that is not ours.
Resolved resolve(lua_State* state, int index) noexcept;

/// What a call may do with an object that another call is using.
struct Permit {
    bool allowsBusy = false;
    const Control* receiver = nullptr;  ///< May take back what was lent to it.
    bool allowsOverwritten = false;     ///< It takes the place that the reference stands for, and not a value.
};

/// `value` as a class `id` that may be used now, or null.
void* admit(const Resolved& value, TypeId id, bool writable, Permit permit, Why* why) noexcept;

/// Pushes the owner of the handle at `index`, which holds the Lua side of its links; nil if Lua has none.
void pushRoot(lua_State* state, int index) noexcept;

/// Pushes an owner that is closed until it is given an object. Throws; never raises.
Handle& pushEmptyOwner(lua_State* state, World& world, TypeId id);

/// Gives such an owner its object, and a use of `control` that the caller has counted.
void openOwner(Handle& owner, void* object, Control& control) noexcept;

/// Drops the use that an owner or a lease holds, or leaves that to the running calls that have it as an argument.
void close(Handle& handle) noexcept;
/// The same for a reference. The lease closes with its last reference.
void closeReference(Reference& reference) noexcept;

/// `__close`, and `__gc` of owners.
int closeHandle(lua_State* state);
/// `__eq` of classes that have no operator==.
int isSameObject(lua_State* state);

}  // namespace lua_glue::detail
