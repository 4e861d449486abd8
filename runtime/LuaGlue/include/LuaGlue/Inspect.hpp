#pragma once

// Queries about the objects of a running call, for the C++ code in rules. Unless stated otherwise, `object` must be an
// argument or a result of the call.

#include <LuaGlue/Call.hpp>

#include <memory>
#include <vector>

namespace lua_glue {

namespace detail {

LUAGLUE_API std::shared_ptr<void>& findNote(Call& call, const void* object, const void* kind);
LUAGLUE_API void addFinisher(Call& call, void* object, void (*finish)(void*) noexcept);
LUAGLUE_API void* castArgument(Call& call, const void* object, TypeId id) noexcept;
LUAGLUE_API std::vector<void*> findUsers(Call& call, const void* object, TypeId id);

}  // namespace detail

/// Returns a `Note` attached to `object`, for state that a precondition needs and the class does not expose. The note
/// starts as `Note{}`, is not copied with the object, and is destroyed just before the object, or when native code
/// takes ownership of it.
template <class Note, class T>
Note& noteOn(Call& call, const T& object) {
    static char kind = 0;
    std::shared_ptr<void>& note = detail::findNote(call, &object, &kind);
    if (!note) note = std::make_shared<Note>();
    return *static_cast<Note*>(note.get());
}

/// Has `finish(object)` called once, just before Lua destroys `object`. It is not called if native code owns the object
/// by then. `finish` must not throw.
template <auto finish, class T>
void beforeDestruction(Call& call, T& object) {
    detail::addFinisher(call, &object, [](void* doomed) noexcept { finish(*static_cast<T*>(doomed)); });
}

/// Casts `object` to the bound class `Derived`, going by the class of its userdata and not by RTTI. Returns null if
/// that class is not a `Derived`.
template <class Derived, class T>
Derived* knownAs(Call& call, T& object) noexcept {
    return static_cast<Derived*>(detail::castArgument(call, &object, Bound<std::remove_const_t<Derived>>::id));
}

/// The objects of class `User` that retain `object` or its owner.
template <class User, class T>
std::vector<User*> usersOf(Call& call, const T& object) {
    std::vector<User*> users;
    for (void* user : detail::findUsers(call, &object, Bound<User>::id)) users.push_back(static_cast<User*>(user));
    return users;
}

/// Tells the collector that `object` holds at least `bytes` of native memory, for memory that its class's `size` rule
/// cannot measure.
LUAGLUE_API void holdsAtLeast(Call& call, const void* object, std::size_t bytes) noexcept;

/// Like `holdsAtLeast` above, for one named `part` of the object, such as an entry of a map. The sizes of all parts are
/// added up. `object` need not belong to the call.
LUAGLUE_API void holdsAtLeast(Call& call, const void* object, std::string_view part, std::size_t bytes);

/// Call before changing the size of a container that has `operator[]`. A script's references to the removed elements
/// can then no longer be passed as values, which would give the elements that later take their indices.
LUAGLUE_API void resizesContainer(Call& call, const void* container, std::size_t oldSize, std::size_t newSize);

/// Whether Lua owns or shares `object`, which need not belong to the call.
LUAGLUE_API bool isOwnedByLua(Call& call, const void* object);

}  // namespace lua_glue
