#pragma once

// The way from a Lua call to a generated body.

#include <LuaGlue/Call.hpp>

namespace lua_glue {

/// Picks the best overload for the `count` arguments, converts them and runs it, or raises an error that says why not.
LUAGLUE_API int dispatch(lua_State* state, const Overload* function, int count);

/// The same for all the arguments on the stack.
LUAGLUE_API int dispatch(lua_State* state, const Overload* function);

namespace detail {

/// Decodes an argument that needs no conversion and no bookkeeping.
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
        const Form* form = placedForm(value);
        if (LUAGLUE_RARELY(!form || form->id != parameter.id)) return false;
        if (form->storage == Storage::Bare) [[likely]] {
            slot.pointer = blockOf(value, parameter.nestedCount);
            return true;
        }
        if (form->storage != Storage::Alias) return false;
        const auto& alias = *static_cast<const AliasBlock*>(blockOf(value));
        slot.pointer = alias.address;
        return !alias.isOverwritten && !(parameter.writable && form->readOnly);
    } else {
        static_assert(kind == Kind::Object);
        const Form* form = placedForm(value);
        if (LUAGLUE_RARELY(!form || form->storage != Storage::Owner)) return false;
        const auto& handle = *static_cast<const Handle*>(blockOf(value));
        if (LUAGLUE_RARELY((handle.control->busy | handle.control->flags) != 0)) return false;
        slot.pointer = castTo(*form, parameter.id, handle.address);
        return slot.pointer != nullptr;
    }
}

}  // namespace detail

/// Runs one overload of `function` if the arguments are exactly its `kinds`, and otherwise falls back on dispatch. The
/// generator uses it only where dispatch would pick the same overload.
template <Kind... kinds>
LUAGLUE_INLINE int exactInline(lua_State* state, const Overload* function, const Overload& overload) {
    Call call(state, sizeof...(kinds), Call::Mode::Shortcut);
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

/// The same, compiled once for all functions with these kinds of arguments.
template <Kind... kinds>
LUAGLUE_NOINLINE int exact(lua_State* state, const Overload* function, const Overload& overload) {
    return exactInline<kinds...>(state, function, overload);
}

}  // namespace lua_glue
