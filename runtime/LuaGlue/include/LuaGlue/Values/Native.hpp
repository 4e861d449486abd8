#pragma once

// Access to the C++ objects behind Lua values. A `type` parameter takes the TypeName of a class, or is empty for the
// object's own class.

#include <LuaGlue/Values/Handles.hpp>

#include <memory>

namespace lua_glue {
/// The address of the object at `index` as the class `type`. Null if the value is no such object, or is closed. Check
/// NativeIsConst before modifying the object.
[[nodiscard]] LUAGLUE_API void* NativePointer(lua_State* state, int index, std::string_view type = {});

/// A std::shared_ptr to the object at `index`, which keeps it alive without Lua. Empty if Lua only borrows the object,
/// or stores it inside the userdata.
[[nodiscard]] LUAGLUE_API std::shared_ptr<void> NativeSharedOwner(lua_State* state, int index,
                                                                  std::string_view type = {});

/// Whether the value at `index` is a read-only reference to a bound object.
[[nodiscard]] LUAGLUE_API bool NativeIsConst(lua_State* state, int index);

/// The function table of the class of the object at `index`, or nil for any other value.
[[nodiscard]] LUAGLUE_API Table NativeTypeTable(lua_State* state, int index);
/// The function table of the class `type`, or nil if it is not bound.
[[nodiscard]] LUAGLUE_API Table NativeTypeTable(lua_State* state, std::string_view type);

using PointerResolver = void* (*)(lua_State* state, int index, std::string_view type);
using OwnerResolver = std::shared_ptr<void> (*)(lua_State* state, int index, std::string_view type);

/// Adds resolvers that NativePointer and NativeSharedOwner consult for values that are not LuaGlue's objects. A
/// resolver runs in protected mode, and returns null for a value that it does not know. Either may be null.
LUAGLUE_API void RegisterExternalResolver(lua_State* state, PointerResolver pointer, OwnerResolver owner);

/// Keeps the value at the index `owner` alive for as long as the value at the index `dependent` lives.
LUAGLUE_API void RetainDependency(lua_State* state, int dependent, int owner);

/// Keeps `owner` alive for as long as Lua has the object at `index`. NativeSharedOwner then shares it.
LUAGLUE_API void AttachSharedOwner(lua_State* state, int index, std::shared_ptr<void> owner);

/// The table in which scripts' own fields of `userdata` can be stored. It is created at first use, and lives as long as
/// the C++ object.
[[nodiscard]] LUAGLUE_API Table ScriptFields(const Object& userdata);

}  // namespace lua_glue
