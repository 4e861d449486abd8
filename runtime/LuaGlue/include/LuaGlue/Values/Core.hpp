#pragma once

// The compiled core under the handles. Templates reduce each C++ value to an Input, and get an Object back.
//
// Each function here enters the VM, throws a std::exception if it fails, and never raises a Lua error.

#include <LuaGlue/TypeName.hpp>

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace lua_glue {

enum class Type : std::int8_t {
    None = LUA_TNONE,
    Nil = LUA_TNIL,
    Boolean = LUA_TBOOLEAN,
    LightUserdata = LUA_TLIGHTUSERDATA,
    Number = LUA_TNUMBER,
    String = LUA_TSTRING,
    Table = LUA_TTABLE,
    Function = LUA_TFUNCTION,
    Userdata = LUA_TUSERDATA,
    Thread = LUA_TTHREAD,
};

enum class CoroutineStatus : std::uint8_t { Suspended, Running, Dead };

struct Nil {};
inline constexpr Nil nil{};

struct LightUserdata {
    void* pointer = nullptr;
};

class CallResult;
class FieldRef;
class Object;
class Table;
struct MultipleResults;

namespace host {

/// The public part of what one state keeps for handles. Stores are reused and never freed, so that a handle can tell on
/// any thread, and with no count of its own, that its state is gone.
struct StoreHead {
    std::atomic<std::uint32_t> generation{0};
    std::atomic<lua_State*> mainState{nullptr};
};

struct StateRef {
    StoreHead* store = nullptr;
    std::uint32_t generation = 0;

    [[nodiscard]] bool isLive() const noexcept { return store && store->generation == generation; }
};

/// The public part of a cell, which anchors one collectable value for all copies of a handle.
struct CellHead {
    std::atomic<std::size_t> uses{0};
};

/// What an Object holds.
struct Content {
    StateRef state;
    Type type = Type::None;
    bool isInteger = false;
    union {
        lua_Integer integer = 0;  ///< Also a boolean.
        lua_Number number;
        void* pointer;
        CellHead* cell;
    };

    [[nodiscard]] bool hasCell() const noexcept { return type >= Type::String; }
};

/// A C++ class or enum, which a state may know from a generated module or from registration.
struct TypeInfo {
    TypeId key;
    std::string_view name;
    std::size_t size;
};

template <class T>
inline constexpr TypeInfo typeInfo{detail::keyOfName(TypeName<T>()), TypeName<T>(), sizeof(T)};

/// A C++ value on its way to Lua. It may point at that value, so it lasts for one expression.
struct Input {
    enum class Kind : std::uint8_t { Nil, Boolean, Integer, Number, Text, Handle, Many, Pointer, ConstPointer, Custom };

    Kind kind = Kind::Nil;
    union {
        lua_Integer integer = 0;
        lua_Number number;
        const void* data;
    };
    union {
        std::size_t size = 0;                        ///< Of a text.
        const TypeInfo* type;                        ///< Of a pointer's target.
        void (*push)(lua_State* state, void* data);  ///< May raise.
    };
};

using Inputs = std::initializer_list<Input>;

enum class Access : bool { Raw, WithMetamethods };

/// Initializes a state that is new.
LUAGLUE_API StateRef stateOf(lua_State* state);
/// Drops a use of a cell. Any thread may call it, and it never waits.
LUAGLUE_API void release(CellHead* cell) noexcept;

LUAGLUE_API Object objectAt(lua_State* state, int index);
LUAGLUE_API Object makeObject(StateRef state, const Input& value);
LUAGLUE_API int pushObject(const Object& value, lua_State* target);
LUAGLUE_API bool areEqual(const Object& left, const Object& right);
LUAGLUE_API void requireType(const Object& value, Type type);

LUAGLUE_API bool matches(const Object& value, Matcher check);
/// Constructs the converted `value` in `storage`. `key`, which may be null, names its field in an error.
LUAGLUE_API void convert(const Object& value, const Conversion& conversion, void* storage, const Input* key);

LUAGLUE_API Object globalsOf(StateRef state);
LUAGLUE_API Object registryOf(StateRef state);
/// `entries` are keys and values in turn.
LUAGLUE_API Table makeTable(StateRef state, int arraySize, int mapSize, Inputs entries);
LUAGLUE_API Object getField(const Object& parent, const Input& key, Access access);
/// The same for a float, with no handle in between.
LUAGLUE_API lua_Number getNumberField(const Object& parent, const Input& key, Access access);
LUAGLUE_API void setField(const Object& parent, const Input& key, const Input& value, Access access);
LUAGLUE_API Object getOrCreateField(const Object& parent, const Input& key);
LUAGLUE_API void append(const Object& table, const Input& value);
LUAGLUE_API std::size_t rawLength(const Object& table);
/// Replaces `key` and `value` with the table's next entry, or returns false if there is none.
LUAGLUE_API bool advance(const Object& table, Object& key, Object& value);
LUAGLUE_API Object metatableOf(const Object& value);
LUAGLUE_API void setMetatableOf(const Object& value, const Object& metatable);

// These report failure in their result.
LUAGLUE_API CallResult callObject(const Object& function, Inputs arguments) noexcept;
LUAGLUE_API CallResult loadChunk(StateRef state, std::string_view source, std::string_view label) noexcept;
LUAGLUE_API CallResult resumeCoroutine(const Object& coroutine, Inputs arguments) noexcept;
LUAGLUE_API CallResult closeCoroutine(const Object& coroutine) noexcept;
/// Inside a catch block: the exception as a result.
LUAGLUE_API CallResult failedCall() noexcept;

/// Does nothing once the state has shut down.
LUAGLUE_API void revoke(StateRef state, const void* object, std::size_t size);

LUAGLUE_API Object makeCoroutine(const Object& function);
LUAGLUE_API CoroutineStatus statusOf(const Object& coroutine);

}  // namespace host
}  // namespace lua_glue
