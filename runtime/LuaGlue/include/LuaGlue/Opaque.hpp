#pragma once

// Opaque pointers, which a script can store and pass back but not dereference: `void*`, and pointers to functions and
// to incomplete classes.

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

/// Accepts an opaque pointer of the same `type`. A pointer to const does not convert to a non-const one.
LUAGLUE_API Match matchOpaque(lua_State* state, int index, OpaqueType type, Why* why);
LUAGLUE_API void* readOpaque(lua_State* state, int index);
/// Pushes an opaque pointer, or nil for null. May raise a Lua error.
LUAGLUE_API void pushOpaque(lua_State* state, OpaqueType type, const void* address);

}  // namespace detail

/// Wraps an opaque `Pointer`. Only parameters with the same `Type` accept it. `Type` is the name of the pointer's
/// typedef or, without one, of the type that it points at.
template <class Pointer, detail::Name Type>
struct Opaque {
    Pointer pointer;
};

template <class Pointer, detail::Name Type>
struct Codec<Opaque<Pointer, Type>> {
    static constexpr detail::OpaqueType type{Type.letters, std::is_const_v<std::remove_pointer_t<Pointer>>};

    static Match check(lua_State* state, int index, Why* why) { return detail::matchOpaque(state, index, type, why); }
    static Opaque<Pointer, Type> read(lua_State* state, int index) {
        return {reinterpret_cast<Pointer>(detail::readOpaque(state, index))};
    }
    static void push(lua_State* state, Opaque<Pointer, Type> value) {
        detail::pushOpaque(state, type, reinterpret_cast<const void*>(value.pointer));
    }
};

}  // namespace lua_glue
