#pragma once

// Pointers that a script can hold and hand back, but never look behind: `void*`, and pointers to undefined classes.

#include <LuaGlue/Codec.hpp>

#include <algorithm>

namespace lua_glue {

namespace detail {

/// A string literal as a template argument.
template <std::size_t N>
struct Name {
    char letters[N]{};

    constexpr Name(const char (&text)[N]) { std::copy_n(text, N, letters); }  // NOLINT(google-explicit-constructor)
};

struct OpaqueType {
    const char* name;
    bool isConst;
};

LUAGLUE_API Match matchOpaque(lua_State* state, int index, OpaqueType type, Why* why);
LUAGLUE_API void* readOpaque(lua_State* state, int index);
/// Pushes nil for null. May raise.
LUAGLUE_API void pushOpaque(lua_State* state, OpaqueType type, const void* address);

}  // namespace detail

/// A `Pointer` that only parameters of the same `Type` accept. `Type` names its alias, or else what it points at.
template <class Pointer, detail::Name Type>
struct Opaque {
    Pointer pointer;
};

template <class Pointer, detail::Name Type>
struct Codec<Opaque<Pointer, Type>> {
    static constexpr detail::OpaqueType type{Type.letters, std::is_const_v<std::remove_pointer_t<Pointer>>};

    static Match check(lua_State* state, int index, Why* why) { return detail::matchOpaque(state, index, type, why); }
    static Opaque<Pointer, Type> read(lua_State* state, int index) {
        return {static_cast<Pointer>(detail::readOpaque(state, index))};
    }
    static void push(lua_State* state, Opaque<Pointer, Type> value) { detail::pushOpaque(state, type, value.pointer); }
};

}  // namespace lua_glue
