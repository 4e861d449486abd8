#pragma once

// The compiled functions behind the value API. The templates in the other headers reduce each C++ value to an Input,
// call one of these functions, and get an Object back.
//
// Unless it says otherwise, each function enters the VM, throws a std::exception on failure, and raises no Lua error.

#include <LuaGlue/TypeName.hpp>

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace lua_glue {

/// The type of a Lua value. None means an empty handle, or one whose state has shut down.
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

/// The status of a coroutine. Running includes a coroutine that has resumed another.
enum class CoroutineStatus : std::uint8_t { Suspended, Running, Dead };

/// The type of `nil`, which converts to Lua's nil and to an empty handle.
struct Nil {};
inline constexpr Nil nil{};

/// Wraps a pointer that Lua sees as light userdata.
struct LightUserdata {
    void* pointer = nullptr;
};

class CallResult;
class FieldRef;
class Object;
class Table;
struct MultipleResults;

/// What the host knows about the pointers to a lent object that a script's own objects were given; see
/// StateView::revoke.
enum class StoredPointers : bool { MayRemain, Cleared };

namespace host {

/// The inline part of a Store, which holds a state's data for handles. Stores are reused and never freed, and
/// `generation` advances when the state shuts down. So a handle can detect that on any thread, without a reference
/// count.
struct StoreHead {
    std::atomic<std::uint32_t> generation{0};
    std::atomic<lua_State*> mainState{nullptr};
};

/// A weak reference to a state.
struct StateRef {
    StoreHead* store = nullptr;
    std::uint32_t generation = 0;

    [[nodiscard]] bool isLive() const noexcept { return store && store->generation == generation; }
};

/// The inline part of a Cell, which keeps one collectable value alive for all copies of a handle.
struct CellHead {
    std::atomic<std::size_t> uses{0};
};

/// The data of an Object: a scalar itself, or the cell of a collectable value.
struct Content {
    StateRef state;
    Type type = Type::None;
    bool isInteger = false;
    union {
        lua_Integer integer = 0;  ///< An integer or a boolean.
        lua_Number number;
        void* pointer;
        CellHead* cell;
    };

    [[nodiscard]] bool hasCell() const noexcept { return type >= Type::String; }
};

/// Identifies a C++ class or enum, which a generated module or run-time registration may have bound.
struct TypeInfo {
    TypeId key;
    std::string_view name;
    std::size_t size;
};

template <class T>
inline constexpr TypeInfo typeInfo{detail::keyOfName(TypeName<T>()), TypeName<T>(), sizeof(T)};

/// A type-erased C++ value that is to be pushed. It may point at the original, so it is valid only until the end of the
/// full expression.
struct Input {
    enum class Kind : std::uint8_t { Nil, Boolean, Integer, Number, Text, Handle, Many, Pointer, ConstPointer, Custom };

    Kind kind = Kind::Nil;
    union {
        lua_Integer integer = 0;
        lua_Number number;
        const void* data;
    };
    union {
        std::size_t size = 0;                        ///< For Text.
        const TypeInfo* type;                        ///< For Pointer and ConstPointer.
        void (*push)(lua_State* state, void* data);  ///< For Custom. May raise a Lua error.
    };
};

using Inputs = std::initializer_list<Input>;

enum class Access : bool { Raw, WithMetamethods };

/// The StateRef of the Lua thread `state`. Initializes the state at its first use.
LUAGLUE_API StateRef stateOf(lua_State* state);
/// Releases one use of a cell. Thread-safe, and never waits for the VM.
LUAGLUE_API void release(CellHead* cell) noexcept;

LUAGLUE_API Object objectAt(lua_State* state, int index);
LUAGLUE_API Object makeObject(StateRef state, const Input& value);
LUAGLUE_API int pushObject(const Object& value, lua_State* target);
LUAGLUE_API bool areEqual(const Object& left, const Object& right);
LUAGLUE_API void requireType(const Object& value, Type type);

LUAGLUE_API bool matches(const Object& value, Matcher check);
/// Converts `value` and constructs the result in `storage`. If `key` is not null, an error names that field.
LUAGLUE_API void convert(const Object& value, const Conversion& conversion, void* storage, const Input* key);

LUAGLUE_API Object globalsOf(StateRef state);
LUAGLUE_API Object registryOf(StateRef state);
/// Creates a table. `entries` alternates keys and values.
LUAGLUE_API Table makeTable(StateRef state, int arraySize, int mapSize, Inputs entries);
LUAGLUE_API Object getField(const Object& parent, const Input& key, Access access);
/// `getField` for a floating-point result, which creates no handle.
LUAGLUE_API lua_Number getNumberField(const Object& parent, const Input& key, Access access);
LUAGLUE_API void setField(const Object& parent, const Input& key, const Input& value, Access access);
LUAGLUE_API Object getOrCreateField(const Object& parent, const Input& key);
LUAGLUE_API void append(const Object& table, const Input& value);
LUAGLUE_API std::size_t rawLength(const Object& table);
/// Replaces `key` and `value` with the table's next entry, as `next` does. Returns false at the end.
LUAGLUE_API bool advance(const Object& table, Object& key, Object& value);
LUAGLUE_API Object metatableOf(const Object& value);
LUAGLUE_API void setMetatableOf(const Object& value, const Object& metatable);

// These four report a failure in their CallResult, and do not throw.
LUAGLUE_API CallResult callObject(const Object& function, Inputs arguments) noexcept;
LUAGLUE_API CallResult loadChunk(StateRef state, std::string_view source, std::string_view label) noexcept;
LUAGLUE_API CallResult resumeCoroutine(const Object& coroutine, Inputs arguments) noexcept;
LUAGLUE_API CallResult closeCoroutine(const Object& coroutine) noexcept;
/// The exception that is being handled, as a failed CallResult. Call it only in a catch block.
LUAGLUE_API CallResult failedCall() noexcept;

/// Implements StateView::revoke. Does nothing once the state has shut down.
LUAGLUE_API void revoke(StateRef state, const void* object, std::size_t size, StoredPointers pointers);

LUAGLUE_API Object makeCoroutine(const Object& function);
LUAGLUE_API CoroutineStatus statusOf(const Object& coroutine);

}  // namespace host
}  // namespace lua_glue
