#pragma once

// Reads a call's arguments where Lua 5.5 keeps them. Each question put to the C API costs a function call, and a
// checked binding has several for each argument.
//
// Only shortcuts and the readers of long tables use this, and only once `inspectLayout` has seen the running Lua agree
// with every line below. With any other Lua they are all closed, and calls use nothing but the C API.

#include <LuaGlue/Export.hpp>
#include <LuaGlue/Lua.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>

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

enum class Tag : std::uint8_t {
    False = 1,
    Integer = 3,
    True = 17,
    Float = 19,
    LightFunction = 22,
    ShortString = 68,
    Table = 69,
    Userdata = 71,
    Closure = 102,
};

/// A stack slot, an upvalue or a user value.
struct LUAGLUE_OVERLAY Value {
    union LUAGLUE_OVERLAY {
        void* object;
        lua_Integer integer;
        lua_Number number;
    };
    Tag tag;
};

struct LUAGLUE_OVERLAY CallInfo {
    Value* function;  ///< The slot of the running function; the arguments follow it.
    Value* limit;     ///< The end of the slots that the function may use.
};

struct LUAGLUE_OVERLAY Thread {
    void* next;
    std::uint8_t header[4];
    Value* top;
    void* global;
    CallInfo* call;
};

struct LUAGLUE_OVERLAY Closure {
    void* next;
    std::uint8_t header[3];
    void* grayList;
    lua_CFunction function;
    Value firstUpvalue;
};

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
};

/// A value without its tag.
union LUAGLUE_OVERLAY Payload {
    void* object;
    lua_Integer integer;
    lua_Number number;
};

/// Converts as `lua_tonumber` and a cast do, and returns false for what is no number.
template <class Number>
LUAGLUE_INLINE bool readNumber(Tag tag, const Payload& payload, Number& number) noexcept {
    if (LUAGLUE_RARELY(tag != Tag::Float && tag != Tag::Integer)) return false;
    number = static_cast<Number>(tag == Tag::Float ? payload.number : static_cast<lua_Number>(payload.integer));
    return true;
}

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

struct LUAGLUE_OVERLAY Table {
    void* next;
    std::uint8_t header[3];
    std::uint8_t nodeCountLog2;
    unsigned arraySize;
    Payload* array;  ///< The payloads lie before this address, last first. A count and the tags follow it.
    Node* nodes;
    const void* metatable;

    // An element of the array part, counted from 0.
    [[nodiscard]] LUAGLUE_INLINE const Tag* tags() const noexcept {
        return reinterpret_cast<const Tag*>(array) + sizeof(unsigned);
    }
    [[nodiscard]] LUAGLUE_INLINE const Payload& payloadAt(std::size_t position) const noexcept {
        return *(array - 1 - position);
    }

    /// The element, if it is a table and in the array part.
    [[nodiscard]] LUAGLUE_INLINE const Table* tableAt(std::size_t position) const noexcept {
        if (position >= arraySize || tags()[position] != Tag::Table) return nullptr;
        return static_cast<const Table*>(payloadAt(position).object);
    }

    /// The entry of `key`, or null. Its value may be a kind of nil.
    [[nodiscard]] LUAGLUE_INLINE const Node* find(const ShortString& key) const noexcept {
        for (const Node* node = &nodes[key.hash & ((1U << nodeCountLog2) - 1)];; node += node->chain) {
            if (node->keyTag == Tag::ShortString && node->key == &key) return node;
            if (node->chain == 0) return nullptr;
        }
    }

    /// The entry of `key`, if it is in the first place that Lua would look. Its value may be a kind of nil.
    [[nodiscard]] LUAGLUE_INLINE const Node* firstGuess(const ShortString& key) const noexcept {
        const Node& node = nodes[key.hash & ((1U << nodeCountLog2) - 1)];
        return node.keyTag == Tag::ShortString && node.key == &key ? &node : nullptr;
    }
};

union LUAGLUE_OVERLAY UserValue {
    Value value;
    LUAI_MAXALIGN;
};

struct LUAGLUE_OVERLAY Userdata {
    void* next;
    std::uint8_t header[2];
    unsigned short userValueCount;
    std::size_t size;
    void* metatable;

    [[nodiscard]] LUAGLUE_INLINE UserValue* userValues() noexcept {
        return reinterpret_cast<UserValue*>(reinterpret_cast<char*>(this) + aligned(sizeof(Userdata) + sizeof(void*)));
    }

    /// A caller that knows `userValueCount` spares the processor a wait for it.
    [[nodiscard]] LUAGLUE_INLINE void* bytes(int count) noexcept {
        if (count != 0) return userValues() + count;
        return reinterpret_cast<char*>(this) + aligned(sizeof(Userdata));
    }

    static constexpr std::size_t aligned(std::size_t offset) noexcept {
        return (offset + alignof(UserValue) - 1) / alignof(UserValue) * alignof(UserValue);
    }
};

/// Whether the structures above are those of the Lua in this process.
extern LUAGLUE_API std::atomic<bool> layoutIsKnown;

/// Sets `layoutIsKnown`. May raise.
void inspectLayout(lua_State* state);

LUAGLUE_INLINE Thread& threadOf(lua_State* state) noexcept { return *reinterpret_cast<Thread*>(state); }

/// The running function's slot; argument `n` is `n` slots on. Good until the next call into Lua.
LUAGLUE_INLINE Value* frameOf(lua_State* state) noexcept { return threadOf(state).call->function; }

LUAGLUE_INLINE void* firstUpvalue(lua_State* state) noexcept {
    return static_cast<const Closure*>(frameOf(state)->object)->firstUpvalue.object;
}

/// The number of arguments, or -1 if shortcuts are closed.
LUAGLUE_INLINE std::ptrdiff_t shortcutCount(lua_State* state) noexcept {
    if (LUAGLUE_RARELY(!layoutIsKnown.load(std::memory_order_relaxed))) return -1;
    return threadOf(state).top - frameOf(state) - 1;
}

/// The slot at a stack index, or null if there is none or shortcuts are closed.
LUAGLUE_INLINE const Value* peek(lua_State* state, int index) noexcept {
    const std::ptrdiff_t count = shortcutCount(state);
    if (LUAGLUE_RARELY(index == 0 || index > count || index < -count)) return nullptr;
    return (index > 0 ? frameOf(state) : threadOf(state).top) + index;
}

/// The table at a stack index, or null if there is none or shortcuts are closed.
LUAGLUE_INLINE const Table* peekTable(lua_State* state, int index) noexcept {
    const Value* value = peek(state, index);
    return value && value->tag == Tag::Table ? static_cast<const Table*>(value->object) : nullptr;
}

// Lua gives every C function room for LUA_MINSTACK values.

/// `source` is a Value or a Node.
template <class Source>
LUAGLUE_INLINE void pushCopy(lua_State* state, const Source& source) noexcept {
    Value& slot = *threadOf(state).top++;
    // The integer is the widest member of both unions, so copying it copies a pointer or a float whole.
    static_assert(sizeof(lua_Integer) >= sizeof(void*));
    slot.integer = source.integer;
    slot.tag = source.tag;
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

/// Gives the new userdata on top the metatable in the running closure's first upvalue. The collector needs no notice:
/// our metatables have no finalizer here, and the registry anchors them for good.
LUAGLUE_INLINE void adoptUpvalueMetatable(lua_State* state) noexcept {
    static_cast<Userdata*>(threadOf(state).top[-1].object)->metatable = firstUpvalue(state);
}

}  // namespace lua_glue::detail
