#pragma once

// The way from a Lua call to a generated body.

#include <LuaGlue/Call.hpp>

namespace lua_glue {

/// Picks the best overload for the `count` arguments, converts them and runs it, or raises an error that says why not.
LUAGLUE_API int dispatch(lua_State* state, const Overload* function, int count);

namespace detail {

/// Decodes an argument that needs no conversion and no bookkeeping.
template <Kind kind>
LUAGLUE_INLINE bool decodeExact(lua_State* state, int index, const Parameter& parameter, Slot& slot) noexcept {
    if constexpr (kind == Kind::Boolean) {
        slot.integer = lua_toboolean(state, index);
        return lua_type(state, index) == LUA_TBOOLEAN;
    } else if constexpr (kind == Kind::Number) {
        if (lua_type(state, index) != LUA_TNUMBER) return false;
        slot.number = lua_tonumber(state, index);
        return true;
    } else if constexpr (kind == Kind::Integer) {
        if (lua_isinteger(state, index) == 0) return false;
        slot.integer = lua_tointeger(state, index);
        return slot.integer >= parameter.low && slot.integer <= parameter.high;
    } else if constexpr (kind == Kind::Value) {
        const Form* form = placedForm(state, index);
        if (!form || form->id != parameter.id) return false;
        slot.pointer = lua_touserdata(state, index);
        if (form->storage == Storage::Bare) [[likely]] {
            return true;
        }
        slot.pointer = *static_cast<void**>(slot.pointer);
        return form->storage == Storage::Alias && !(parameter.writable && form->readOnly);
    } else if constexpr (kind == Kind::Object) {
        const Form* form = placedForm(state, index);
        if (!form || form->storage != Storage::Owner) return false;
        const auto& handle = *static_cast<const Handle*>(lua_touserdata(state, index));
        if ((handle.control->busy | handle.control->flags) != 0) return false;
        slot.pointer = castTo(*form, parameter.id, handle.address);
        return slot.pointer != nullptr;
    } else {
        return false;
    }
}

}  // namespace detail

/// Runs `function[which]` if the arguments are exactly its `kinds`, and otherwise falls back on dispatch. The generator
/// uses it only where dispatch would pick the same overload.
template <Kind... kinds>
LUAGLUE_INLINE int exactInline(lua_State* state, const Overload* function, int which) {
    constexpr int count = sizeof...(kinds);
    const Overload& overload = function[which];
    Call call(state, count, false);
    [[maybe_unused]] int index = 0;
    if (!((++index, detail::decodeExact<kinds>(state, index, overload.parameters[index - 1], call.slot(index))) && ...))
        [[unlikely]] {
        return dispatch(state, function, count);
    }
    try {
        return overload.body(call);
    } catch (...) {
        detail::pushException(state, overload.signature);
    }
    return lua_error(state);
}

/// The same, compiled once for all functions with these kinds of arguments.
template <Kind... kinds>
LUAGLUE_NOINLINE int exact(lua_State* state, const Overload* function, int which) {
    return exactInline<kinds...>(state, function, which);
}

}  // namespace lua_glue
