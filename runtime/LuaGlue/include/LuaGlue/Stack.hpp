#pragma once

// Mirrors the internal structures of Lua 5.5, so that fast paths can read arguments and tables directly. Each query
// through the C API costs a function call, and a checked binding makes several for each argument.
//
// The structures are used only after `inspectLayout` has verified them against the running Lua. If they differ, all
// fast paths are disabled, and calls use only the C API.

#include <LuaGlue/Export.hpp>
#include <LuaGlue/Lua.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#if defined(_MSC_VER) && !defined(__clang__)
#define LUAGLUE_INLINE __forceinline
#define LUAGLUE_NOINLINE __declspec(noinline)
#define LUAGLUE_OVERLAY
#define LUAGLUE_RARELY(condition) (condition)
#else
#define LUAGLUE_INLINE __attribute__((always_inline)) inline
#define LUAGLUE_NOINLINE __attribute__((noinline))
#define LUAGLUE_OVERLAY __attribute__((may_alias))
#define LUAGLUE_RARELY(condition) __builtin_expect(static_cast<bool>(condition), 0)
#endif

namespace lua_glue::detail {

/// The type tags of Lua values, including the variant and collectable bits.
enum class Tag : std::uint8_t {
    Nil = 0,
    False = 1,
    LightUserdata = 2,
    Integer = 3,
    True = 17,
    Float = 19,
    LightFunction = 22,
    ShortString = 68,
    Table = 69,
    Userdata = 71,
    Closure = 102,
};

/// Lua has several tags for nil, such as that of an empty slot in a table.
LUAGLUE_INLINE bool isNil(Tag tag) noexcept { return (static_cast<unsigned>(tag) & 0x0FU) == 0; }

/// Lua's `TValue`: a stack slot, an upvalue or a user value.
struct LUAGLUE_OVERLAY Value {
    union LUAGLUE_OVERLAY {
        void* object;
        lua_Integer integer;
        lua_Number number;
    };
    Tag tag;
};

/// The start of Lua's `CallInfo`.
struct LUAGLUE_OVERLAY CallInfo {
    Value* function;  ///< The slot of the running function; the arguments follow it.
    Value* limit;     ///< The end of the slots that the function may use.
};

/// The start of `lua_State`.
struct LUAGLUE_OVERLAY Thread {
    void* next;
    std::uint8_t header[4];
    Value* top;
    void* global;
    CallInfo* call;
};

/// The start of Lua's `CClosure`.
struct LUAGLUE_OVERLAY Closure {
    void* next;
    std::uint8_t header[3];
    void* grayList;
    lua_CFunction function;
    Value firstUpvalue;
};

/// Lua's `TString` for a short, interned string.
struct LUAGLUE_OVERLAY ShortString {
    void* next;
    std::uint8_t header[3];
    std::uint8_t size;
    unsigned hash;
    void* chain;
    char firstLetter;

    [[nodiscard]] const char* letters() const noexcept {
        return reinterpret_cast<const char*>(this) + offsetof(ShortString, firstLetter);
    }

    [[nodiscard]] LUAGLUE_INLINE bool equals(std::string_view text) const noexcept {
        return size == text.size() && std::memcmp(letters(), text.data(), text.size()) == 0;
    }
};

/// Lua's `Value`: a value without its tag.
union LUAGLUE_OVERLAY Payload {
    void* object;
    lua_Integer integer;
    lua_Number number;
};

/// Converts an integer or a float as `lua_tonumber` and a cast would. Returns false for any other type.
template <class Number>
LUAGLUE_INLINE bool readNumber(Tag tag, const Payload& payload, Number& number) noexcept {
    if (LUAGLUE_RARELY(tag != Tag::Float && tag != Tag::Integer)) return false;
    number = static_cast<Number>(tag == Tag::Float ? payload.number : static_cast<lua_Number>(payload.integer));
    return true;
}

/// One entry in the hash part of a table.
struct LUAGLUE_OVERLAY Node {
    union LUAGLUE_OVERLAY {
        void* object;
        lua_Integer integer;
        Payload payload;
    };
    Tag tag;
    Tag keyTag;
    int chain;
    union LUAGLUE_OVERLAY {
        const void* key;
        lua_Integer integerKey;
    };
};

/// The start of Lua's `Table`.
struct LUAGLUE_OVERLAY Table {
    void* next;
    std::uint8_t header[3];
    std::uint8_t nodeCountLog2;
    unsigned arraySize;
    /// The array part: payloads lie below this address in reverse order, and a count and the tags above it.
    Payload* array;
    Node* nodes;
    const void* metatable;

    [[nodiscard]] LUAGLUE_INLINE std::size_t nodeCount() const noexcept { return std::size_t{1} << nodeCountLog2; }

    // Positions in the array part are counted from 0.
    [[nodiscard]] LUAGLUE_INLINE const Tag* tags() const noexcept {
        return reinterpret_cast<const Tag*>(array) + sizeof(unsigned);
    }
    [[nodiscard]] LUAGLUE_INLINE const Payload& payloadAt(std::size_t position) const noexcept {
        return *(array - 1 - position);
    }

    /// The element at `position`, or null unless it is a table in the array part.
    [[nodiscard]] LUAGLUE_INLINE const Table* tableAt(std::size_t position) const noexcept {
        if (position >= arraySize || tags()[position] != Tag::Table) return nullptr;
        return static_cast<const Table*>(payloadAt(position).object);
    }

    /// The hash entry of `key`, or null. The entry's value may be nil.
    [[nodiscard]] LUAGLUE_INLINE const Node* find(const ShortString& key) const noexcept {
        for (const Node* node = &nodes[key.hash & ((1U << nodeCountLog2) - 1)];; node += node->chain) {
            if (node->keyTag == Tag::ShortString && node->key == &key) return node;
            if (node->chain == 0) return nullptr;
        }
    }

    /// The same for an integer key that lies outside the array part.
    [[nodiscard]] LUAGLUE_INLINE const Node* find(lua_Integer key) const noexcept {
        const std::size_t position = static_cast<lua_Unsigned>(key) % ((nodeCount() - 1) | 1U);
        for (const Node* node = &nodes[position];; node += node->chain) {
            if (node->keyTag == Tag::Integer && node->integerKey == key) return node;
            if (node->chain == 0) return nullptr;
        }
    }

    /// Like `find`, but looks only at the key's main position and follows no collision chain.
    [[nodiscard]] LUAGLUE_INLINE const Node* findInMainPosition(const ShortString& key) const noexcept {
        const Node& node = nodes[key.hash & ((1U << nodeCountLog2) - 1)];
        return node.keyTag == Tag::ShortString && node.key == &key ? &node : nullptr;
    }
};

union LUAGLUE_OVERLAY UserValue {
    Value value;
    LUAI_MAXALIGN;
};

/// The start of Lua's `Udata`.
struct LUAGLUE_OVERLAY Userdata {
    void* next;
    std::uint8_t header[2];
    unsigned short userValueCount;
    std::size_t size;
    void* metatable;

    [[nodiscard]] LUAGLUE_INLINE UserValue* userValues() noexcept {
        return reinterpret_cast<UserValue*>(reinterpret_cast<char*>(this) + aligned(sizeof(Userdata) + sizeof(void*)));
    }

    /// The userdata's memory. `count` must equal `userValueCount`; passing a constant avoids a dependent load.
    [[nodiscard]] LUAGLUE_INLINE void* bytes(int count) noexcept {
        if (count != 0) return userValues() + count;
        return reinterpret_cast<char*>(this) + aligned(sizeof(Userdata));
    }

    static constexpr std::size_t aligned(std::size_t offset) noexcept {
        return (offset + alignof(UserValue) - 1) / alignof(UserValue) * alignof(UserValue);
    }
};

/// Whether the structures above match the Lua in this process. Fast paths are enabled only if they do.
extern LUAGLUE_API std::atomic<bool> layoutIsKnown;

/// Compares the structures above with the running Lua, and sets `layoutIsKnown`. May raise a Lua error.
void inspectLayout(lua_State* state);

LUAGLUE_INLINE Thread& threadOf(lua_State* state) noexcept { return *reinterpret_cast<Thread*>(state); }

/// The stack slot of the running function; argument `n` is at index `n` from it. Valid until the next call into Lua.
LUAGLUE_INLINE Value* frameOf(lua_State* state) noexcept { return threadOf(state).call->function; }

/// The upvalues of the running C closure.
LUAGLUE_INLINE const Value* upvaluesOf(lua_State* state) noexcept {
    const auto* closure = static_cast<const char*>(frameOf(state)->object);
    return reinterpret_cast<const Value*>(closure + offsetof(Closure, firstUpvalue));
}

/// The object in the first upvalue of the running C closure.
LUAGLUE_INLINE void* firstUpvalue(lua_State* state) noexcept { return upvaluesOf(state)->object; }

/// The number of values on the running function's stack, or -1 if fast paths are disabled.
LUAGLUE_INLINE std::ptrdiff_t fastPathArgumentCount(lua_State* state) noexcept {
    if (LUAGLUE_RARELY(!layoutIsKnown.load(std::memory_order_relaxed))) return -1;
    return threadOf(state).top - frameOf(state) - 1;
}

/// The slot at a stack index, or null if the index is not on the stack or fast paths are disabled.
LUAGLUE_INLINE const Value* peek(lua_State* state, int index) noexcept {
    if (LUAGLUE_RARELY(!layoutIsKnown.load(std::memory_order_relaxed))) return nullptr;
    const Value* frame = frameOf(state);
    const Value* top = threadOf(state).top;
    const std::ptrdiff_t distance = index < 0 ? -std::ptrdiff_t{index} : index;
    if (LUAGLUE_RARELY(index == 0 || distance >= top - frame)) return nullptr;
    return (index > 0 ? frame : top) + index;
}

/// The table at a stack index, or null if the value is not a table or fast paths are disabled.
LUAGLUE_INLINE const Table* peekTable(lua_State* state, int index) noexcept {
    const Value* value = peek(state, index);
    return value && value->tag == Tag::Table ? static_cast<const Table*>(value->object) : nullptr;
}

// The push functions below do not check for room: Lua gives every C function LUA_MINSTACK free slots.

/// Pushes the value of `source`, which is a Value or a Node.
template <class Source>
LUAGLUE_INLINE void pushCopy(lua_State* state, const Source& source) noexcept {
    Value& slot = *threadOf(state).top++;
    // The integer is the widest member of both unions, so copying it copies a pointer or a float whole.
    static_assert(sizeof(lua_Integer) >= sizeof(void*));
    slot.integer = source.integer;
    slot.tag = source.tag;
}

/// Pushes a collectable value, which must be alive.
LUAGLUE_INLINE void pushCollectable(lua_State* state, Tag tag, const void* object) noexcept {
    Value& slot = *threadOf(state).top++;
    slot.object = const_cast<void*>(object);
    slot.tag = tag;
}

LUAGLUE_INLINE void pushFloat(lua_State* state, lua_Number number) noexcept {
    Value& slot = *threadOf(state).top++;
    slot.number = number;
    slot.tag = Tag::Float;
}

LUAGLUE_INLINE void pushInteger(lua_State* state, lua_Integer integer) noexcept {
    Value& slot = *threadOf(state).top++;
    slot.integer = integer;
    slot.tag = Tag::Integer;
}

LUAGLUE_INLINE void pushBoolean(lua_State* state, bool truth) noexcept {
    threadOf(state).top++->tag = truth ? Tag::True : Tag::False;
}

/// Sets the metatable of the new userdata on top of the stack to the running closure's first upvalue. No write barrier
/// is needed: the metatable has no `__gc`, and the registry keeps it alive until the state closes.
LUAGLUE_INLINE void adoptUpvalueMetatable(lua_State* state) noexcept {
    static_cast<Userdata*>(threadOf(state).top[-1].object)->metatable = firstUpvalue(state);
}

}  // namespace lua_glue::detail
