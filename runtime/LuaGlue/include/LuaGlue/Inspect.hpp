#pragma once

// What the C++ of a rule can ask about the objects of a running call. Each `object` is one of its arguments or results.

#include <LuaGlue/Call.hpp>

#include <memory>
#include <vector>

namespace lua_glue {

namespace detail {

LUAGLUE_API std::shared_ptr<void>& findNote(Call& call, const void* object, const void* kind);
LUAGLUE_API void* castArgument(Call& call, const void* object, TypeId id) noexcept;
LUAGLUE_API std::vector<void*> findUsers(Call& call, const void* object, TypeId id);

}  // namespace detail

/// State that a precondition needs and the class does not show. It starts as `Note{}`, is not copied with the object,
/// and is destroyed just before it.
template <class Note, class T>
Note& noteOn(Call& call, const T& object) {
    static char kind = 0;
    std::shared_ptr<void>& note = detail::findNote(call, &object, &kind);
    if (!note) note = std::make_shared<Note>();
    return *static_cast<Note*>(note.get());
}

/// `object` as the bound class `Derived`, or null if Lua does not know it as one. Needs no RTTI.
template <class Derived, class T>
Derived* knownAs(Call& call, T& object) noexcept {
    return static_cast<Derived*>(detail::castArgument(call, &object, Bound<std::remove_const_t<Derived>>::id));
}

/// The objects of class `User` that keep `object`, or its owner, alive.
template <class User, class T>
std::vector<User*> usersOf(Call& call, const T& object) {
    std::vector<User*> users;
    for (void* user : detail::findUsers(call, &object, Bound<User>::id)) users.push_back(static_cast<User*>(user));
    return users;
}

/// Tells the collector that `object` holds at least `bytes` of native memory, where its class's `size` rule cannot see
/// them.
LUAGLUE_API void holdsAtLeast(Call& call, const void* object, std::size_t bytes) noexcept;

/// The same for one `part` of the object, such as an entry of a map. The parts add up. This object need not
/// be one of the call.
LUAGLUE_API void holdsAtLeast(Call& call, const void* object, std::string_view part, std::size_t bytes);

/// Whether Lua decides when `object` is destroyed. This one need not be an object of the call.
LUAGLUE_API bool isOwnedByLua(Call& call, const void* object);

}  // namespace lua_glue
