#pragma once

// The C++ objects behind Lua values. A `type` is a TypeName, and an empty one means the object's own class.

#include <LuaGlue/Values/Handles.hpp>

#include <memory>

namespace lua_glue {
/// Null if the value is no such object, or is closed. The object may be const.
[[nodiscard]] LUAGLUE_API void* NativePointer(lua_State* state, int index, std::string_view type = {});

/// Shares the object with Lua. Empty if it is borrowed, or is a value that Lua keeps in the userdata itself.
[[nodiscard]] LUAGLUE_API std::shared_ptr<void> NativeSharedOwner(lua_State* state, int index,
                                                                  std::string_view type = {});

[[nodiscard]] LUAGLUE_API bool NativeIsConst(lua_State* state, int index);

/// The table of a class's functions, or nil.
[[nodiscard]] LUAGLUE_API Table NativeTypeTable(lua_State* state, int index);
[[nodiscard]] LUAGLUE_API Table NativeTypeTable(lua_State* state, std::string_view type);

using PointerResolver = void* (*)(lua_State* state, int index, std::string_view type);
using OwnerResolver = std::shared_ptr<void> (*)(lua_State* state, int index, std::string_view type);

/// Adds functions that NativePointer and NativeSharedOwner ask about values that are not LuaGlue's. They run protected,
/// and either may be null.
LUAGLUE_API void RegisterExternalResolver(lua_State* state, PointerResolver pointer, OwnerResolver owner);

/// Keeps the value at the index `owner` alive as long as the one at `dependent`.
LUAGLUE_API void RetainDependency(lua_State* state, int dependent, int owner);

/// Keeps `owner` as long as Lua has the object at `index`.
LUAGLUE_API void AttachSharedOwner(lua_State* state, int index, std::shared_ptr<void> owner);

/// A table for a script's own fields on a userdata, made at first use. It lasts as long as the object.
[[nodiscard]] LUAGLUE_API Table ScriptFields(const Object& userdata);

}  // namespace lua_glue
