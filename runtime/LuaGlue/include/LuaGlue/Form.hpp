#pragma once

// Identifies LuaGlue's userdata by the address of their metatable, and describes their memory. The code is inline
// because every call runs it.

#include <LuaGlue/Descriptors.hpp>
#include <LuaGlue/Stack.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace lua_glue::detail {

/// What a userdata's memory holds.
enum class Storage : std::uint8_t {
    Bare,       ///< The C++ value itself, which is trivial and pointer-free.
    Alias,      ///< An AliasData, which points at such a value.
    Owner,      ///< A Handle to an object that Lua owns or shares.
    Reference,  ///< A Handle to a part of an object, or to an object that something else owns.
};

/// What all userdata with one metatable have in common: their class, their storage, and whether they are read-only.
struct Form {
    std::atomic<const void*> metatable{nullptr};
    TypeId id = 0;
    const Class* type = nullptr;
    Storage storage = Storage::Bare;
    bool readOnly = false;
};

inline constexpr std::size_t formCacheSize = 4096;

/// A direct-mapped cache from a metatable's address to its form, shared by all open states. A metatable that collides
/// with another is left out, and `formOf` finds its form through the C API.
extern LUAGLUE_API Form formCache[formCacheSize];

/// The cache entry that `metatable` maps to. The entry may be vacant, or belong to another metatable.
LUAGLUE_INLINE Form& formCacheEntry(const void* metatable) noexcept {
    return formCache[(reinterpret_cast<std::uintptr_t>(metatable) >> 4U) % formCacheSize];
}

/// The fields of a control block that the fast path reads. If either is nonzero, the call takes the general path.
struct ControlHead {
    std::uint32_t busy = 0;   ///< How many running calls have marked the object busy.
    std::uint32_t flags = 0;  ///< See Control::Flags.
};

/// Points into a bare value, which the alias's user value keeps alive, or at a static value.
struct AliasData {
    void* address;
    /// The value was assigned to after this alias was created; see objects/Overwrites.hpp.
    bool isOverwritten = false;
};

/// The memory of a userdata whose object has a control block.
struct Handle {
    void* address;
    ControlHead* control;
    /// How many running calls have this handle as an argument. It stays open until they return.
    std::uint32_t calls = 0;
    bool isClosing = false;  ///< The handle was closed during such a call, and closes when `calls` drops to zero.
};

/// The form of `value`, or null if `value` is not a userdata whose metatable is in the cache.
LUAGLUE_INLINE const Form* cachedForm(const Value& value) noexcept {
    if (LUAGLUE_RARELY(value.tag != Tag::Userdata)) return nullptr;
    const void* metatable = static_cast<const Userdata*>(value.object)->metatable;
    const Form& form = formCacheEntry(metatable);
    if (LUAGLUE_RARELY(!metatable || form.metatable.load(std::memory_order_relaxed) != metatable)) return nullptr;
    return &form;
}

/// The memory of a userdata that has `userValues` user values. Every storage except Bare has exactly one.
LUAGLUE_INLINE void* memoryOf(const Value& userdata, int userValues = 1) noexcept {
    return static_cast<Userdata*>(userdata.object)->bytes(userValues);
}

/// Casts `object`, which has the given form, to the class `id`. Returns null if that is neither its class nor a base.
LUAGLUE_INLINE void* castTo(const Form& form, TypeId id, void* object) noexcept {
    if (form.id == id) [[likely]] {
        return object;
    }
    // Searches the most distant bases first: they declare the most methods, and are what functions usually take.
    for (const Base* base = form.type->bases.end(); base != form.type->bases.begin();) {
        if ((--base)->id == id) return base->cast(object);
    }
    return form.type->castToIndirectBase ? form.type->castToIndirectBase(*form.type, id, object) : nullptr;
}

/// Casts `object`, whose class is `type`, to the class `id`, or returns null.
inline void* castTo(const Class& type, TypeId id, void* object) noexcept {
    return castTo(Form{.id = type.id, .type = &type}, id, object);
}

}  // namespace lua_glue::detail
