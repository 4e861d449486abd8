#pragma once

// Recognizes our userdata by the address of its metatable. Inline, because every call starts here.

#include <LuaGlue/Descriptors.hpp>
#include <LuaGlue/Stack.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace lua_glue::detail {

/// What a userdata's bytes are.
enum class Storage : std::uint8_t {
    Bare,       ///< A trivial value itself.
    Alias,      ///< An AliasBlock.
    Owner,      ///< A Handle.
    Reference,  ///< A Handle into an object that something else owns.
};

/// What one metatable stands for.
struct Form {
    std::atomic<const void*> metatable{nullptr};
    TypeId id = 0;
    const Class* type = nullptr;
    Storage storage = Storage::Bare;
    bool readOnly = false;
};

inline constexpr std::size_t formCount = 4096;

/// The forms of all open states. A metatable whose place is taken is still recognized, by the general path.
extern LUAGLUE_API Form forms[formCount];

LUAGLUE_INLINE Form& placeOf(const void* metatable) noexcept {
    return forms[(reinterpret_cast<std::uintptr_t>(metatable) >> 4U) % formCount];
}

/// The part of a control block that calls read: anything but zero sends a call down the general path.
struct ControlHead {
    std::uint32_t busy = 0;
    std::uint32_t flags = 0;
};

/// A pointer into a bare value, which the userdata's user value keeps alive, or to a static one.
struct AliasBlock {
    void* address;
    bool isOverwritten = false;  ///< Its value has been assigned to since it, or its parent, was made.
};

struct Handle {
    void* address;
    ControlHead* control;
    std::uint32_t calls = 0;  ///< The guarded calls that have it as an argument. It stays open until they return.
    bool isClosing = false;
};

/// The form of `value`, if it is a userdata whose form has its place in `forms`.
LUAGLUE_INLINE const Form* placedForm(const Value& value) noexcept {
    if (LUAGLUE_RARELY(value.tag != Tag::Userdata)) return nullptr;
    const void* metatable = static_cast<const Userdata*>(value.object)->metatable;
    const Form& form = placeOf(metatable);
    if (LUAGLUE_RARELY(!metatable || form.metatable.load(std::memory_order_relaxed) != metatable)) return nullptr;
    return &form;
}

/// Every form but the bare one has one user value.
LUAGLUE_INLINE void* blockOf(const Value& userdata, int userValues = 1) noexcept {
    return static_cast<Userdata*>(userdata.object)->bytes(userValues);
}

/// `object` as the class `id`, or null if it is not one.
LUAGLUE_INLINE void* castTo(const Form& form, TypeId id, void* object) noexcept {
    if (form.id == id) [[likely]] {
        return object;
    }
    // From the far end: roots of a hierarchy declare the most methods, and are what functions take.
    for (const Base* base = form.type->bases.end(); base != form.type->bases.begin();) {
        if ((--base)->id == id) return base->cast(object);
    }
    return form.type->castFurther ? form.type->castFurther(*form.type, id, object) : nullptr;
}

}  // namespace lua_glue::detail
