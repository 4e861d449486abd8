#pragma once

// Overload resolution: gets from a Lua call to the generated body of one overload.

#include <LuaGlue/Call.hpp>

namespace lua_glue {

/// Picks the overload of `function` that best matches the first `count` values on the stack, converts them, and runs
/// its body. Returns the number of results. Raises a Lua error if no overload matches or the body throws.
LUAGLUE_API int dispatch(lua_State* state, const Overload* function, int count);

/// Dispatches on all the values on the stack.
LUAGLUE_API int dispatch(lua_State* state, const Overload* function);

namespace detail {

/// Decodes one argument on the fast path. Returns false if the argument needs the general path: it has another type,
/// needs a conversion, or is an object that is busy or has a flag.
template <Kind kind>
LUAGLUE_INLINE bool decodeExact(const Value& value, const Parameter& parameter, Slot& slot) noexcept {
    if constexpr (kind == Kind::Boolean) {
        slot.integer = value.tag == Tag::True ? 1 : 0;
        return value.tag == Tag::True || value.tag == Tag::False;
    } else if constexpr (kind == Kind::Number) {
        if (LUAGLUE_RARELY(value.tag != Tag::Float && value.tag != Tag::Integer)) return false;
        slot.number = value.tag == Tag::Float ? value.number : static_cast<lua_Number>(value.integer);
        return true;
    } else if constexpr (kind == Kind::Integer) {
        if (LUAGLUE_RARELY(value.tag != Tag::Integer)) return false;
        slot.integer = value.integer;
        return slot.integer >= parameter.low && slot.integer <= parameter.high;
    } else if constexpr (kind == Kind::Value) {
        const Form* form = cachedForm(value);
        if (LUAGLUE_RARELY(!form || form->id != parameter.id)) return false;
        if (form->storage == Storage::Bare) [[likely]] {
            slot.pointer = memoryOf(value, parameter.nestedCount);
            return true;
        }
        if (form->storage != Storage::Alias) return false;
        const auto& alias = *static_cast<const AliasData*>(memoryOf(value));
        slot.pointer = alias.address;
        return !alias.isOverwritten && !(parameter.writable && form->readOnly);
    } else {
        static_assert(kind == Kind::Object);
        const Form* form = cachedForm(value);
        if (LUAGLUE_RARELY(!form || form->storage != Storage::Owner)) return false;
        const auto& handle = *static_cast<const Handle*>(memoryOf(value));
        if (LUAGLUE_RARELY((handle.control->busy | handle.control->flags) != 0)) return false;
        slot.pointer = castTo(*form, parameter.id, handle.address);
        return slot.pointer != nullptr;
    }
}

}  // namespace detail

/// The fast path: runs `overload` directly if the arguments have exactly the given `kinds`, and otherwise calls
/// `dispatch` on `function`. The caller must have checked the argument count with `fastPathArgumentCount`, and that
/// `dispatch` would pick the same overload.
template <Kind... kinds>
LUAGLUE_INLINE int exactInline(lua_State* state, const Overload* function, const Overload& overload) {
    Call call(state, sizeof...(kinds), Call::Mode::FastPath);
    [[maybe_unused]] const detail::Value* frame = detail::frameOf(state);
    [[maybe_unused]] int index = 0;
    if (!((++index, detail::decodeExact<kinds>(frame[index], overload.parameters[index - 1], call.slot(index))) && ...))
        [[unlikely]] {
        return dispatch(state, function, sizeof...(kinds));
    }
    try {
        return overload.body(call);
    } catch (...) {
        detail::pushException(state, overload.signature);
    }
    return detail::raise(state);
}

/// `exactInline`, compiled once for all functions that have the same `kinds`, which keeps modules small.
template <Kind... kinds>
LUAGLUE_NOINLINE int exact(lua_State* state, const Overload* function, const Overload& overload) {
    return exactInline<kinds...>(state, function, overload);
}

}  // namespace lua_glue
