#pragma once

// The metatables and the function tables of bound classes. A metatable is created at its first use.

#include "objects/World.hpp"

namespace lua_glue::detail {

/// Does what `formOf` does, with nothing but Lua's C API.
const Form* formThroughApi(lua_State* state, int index) noexcept;

/// The form of the value at `index`, or null if it is not a userdata of a bound class. Raises no Lua error.
LUAGLUE_INLINE const Form* formOf(lua_State* state, int index) noexcept {
    if (const Value* value = peek(state, index)) {
        const Form* form = cachedForm(*value);
        if (form || value->tag != Tag::Userdata) return form;
    }
    return formThroughApi(state, index);
}

/// Pushes the metatable for the given form of the class `id`. May raise a Lua error or throw.
void pushMetatable(lua_State* state, TypeId id, Storage storage, bool readOnly);

/// Gives the new userdata on top of the stack the metatable of that form. May raise a Lua error or throw.
void setForm(lua_State* state, TypeId id, Storage storage, bool readOnly);

/// Pushes the table of a class's functions, or nil. May raise a Lua error.
void pushClassTable(lua_State* state, TypeId id);
/// Records the table on top of the stack as the function table of the class `id`. May raise a Lua error.
void setClassTable(lua_State* state, TypeId id);

/// Puts the operators of a class and of its bases in the table on top of the stack. May raise a Lua error or throw.
void setAllOperators(lua_State* state, const World& world, const Class& type);

/// Pushes the closure for `member`, with its result's metatable as an upvalue if it has one. May raise a Lua error or
/// throw.
void pushMember(lua_State* state, const Member& member);

/// For a closing state: makes `formOf` return null for all its userdata, and frees its entries in the form cache.
void forgetForms(lua_State* state, World& world) noexcept;

}  // namespace lua_glue::detail
