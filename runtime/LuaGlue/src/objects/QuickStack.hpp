#pragma once

// Inline twins of the C API's stack functions, for the paths that every call takes. Each falls back on the C API while
// fast paths are disabled. None may touch a to-be-closed slot, which LuaGlue never has.

#include <LuaGlue/Stack.hpp>

namespace lua_glue::detail {

/// `ShortString::equals` for a text that is not a constant, where a call of memcmp would cost more than the comparison.
LUAGLUE_INLINE bool hasLetters(const ShortString& string, std::string_view text) noexcept {
    const std::size_t size = text.size();
    if (string.size != size) return false;
    const char* left = string.letters();
    const char* right = text.data();
    constexpr std::size_t word = 4;
    if (size < word) {
        return size == 0 ||
               (left[0] == right[0] && left[size / 2] == right[size / 2] && left[size - 1] == right[size - 1]);
    }
    for (std::size_t i = 0; i < size - word; i += word) {
        if (std::memcmp(left + i, right + i, word) != 0) return false;
    }
    return std::memcmp(left + size - word, right + size - word, word) == 0;
}

}  // namespace lua_glue::detail

namespace lua_glue::detail::quick {

LUAGLUE_INLINE bool isEnabled() noexcept { return layoutIsKnown.load(std::memory_order_relaxed); }

LUAGLUE_INLINE int top(lua_State* state) noexcept {
    return isEnabled() ? static_cast<int>(fastPathArgumentCount(state)) : lua_gettop(state);
}

LUAGLUE_INLINE void pop(lua_State* state, int count = 1) noexcept {
    if (LUAGLUE_RARELY(!isEnabled())) return lua_pop(state, count);
    threadOf(state).top -= count;
}

LUAGLUE_INLINE void pushValue(lua_State* state, int index) noexcept {
    const Value* value = peek(state, index);
    value ? pushCopy(state, *value) : lua_pushvalue(state, index);
}

LUAGLUE_INLINE void pushLightUserdata(lua_State* state, void* pointer) noexcept {
    isEnabled() ? pushCollectable(state, Tag::LightUserdata, pointer) : lua_pushlightuserdata(state, pointer);
}

LUAGLUE_INLINE void pushFunction(lua_State* state, lua_CFunction function) noexcept {
    if (LUAGLUE_RARELY(!isEnabled())) return lua_pushcfunction(state, function);
    pushCollectable(state, Tag::LightFunction, reinterpret_cast<const void*>(function));
}

/// Pops a light userdata, and returns it.
LUAGLUE_INLINE void* popLightUserdata(lua_State* state) noexcept {
    void* pointer = isEnabled() ? threadOf(state).top[-1].object : lua_touserdata(state, -1);
    pop(state);
    return pointer;
}

/// Both indices are positive, and on the stack.
LUAGLUE_INLINE void copy(lua_State* state, int from, int to) noexcept {
    if (LUAGLUE_RARELY(!isEnabled())) return lua_copy(state, from, to);
    Value* frame = frameOf(state);
    frame[to].integer = frame[from].integer;
    frame[to].tag = frame[from].tag;
}

/// Removes the value below the top of the stack.
LUAGLUE_INLINE void removeSecond(lua_State* state) noexcept {
    if (LUAGLUE_RARELY(!isEnabled())) return lua_remove(state, -2);
    threadOf(state).top -= 2;
    pushCopy(state, threadOf(state).top[1]);
}

/// Moves the top of the stack below the `count` values under it.
LUAGLUE_INLINE void insertBelow(lua_State* state, int count) noexcept {
    if (LUAGLUE_RARELY(!isEnabled())) return lua_insert(state, -count - 1);
    Value* slot = threadOf(state).top - 1;
    const lua_Integer payload = slot->integer;
    const Tag tag = slot->tag;
    for (; count != 0; --count, --slot) {
        slot->integer = slot[-1].integer;
        slot->tag = slot[-1].tag;
    }
    slot->integer = payload;
    slot->tag = tag;
}

LUAGLUE_INLINE bool isNil(lua_State* state, int index) noexcept {
    const Value* value = peek(state, index);
    return value ? detail::isNil(value->tag) : lua_isnil(state, index);
}

LUAGLUE_INLINE bool isTable(lua_State* state, int index) noexcept {
    const Value* value = peek(state, index);
    return value ? value->tag == Tag::Table : lua_istable(state, index);
}

LUAGLUE_INLINE void* toUserdata(lua_State* state, int index) noexcept {
    const Value* value = peek(state, index);
    if (!value || value->tag != Tag::Userdata) return lua_touserdata(state, index);
    auto& userdata = *static_cast<Userdata*>(value->object);
    return userdata.bytes(userdata.userValueCount);
}

/// Whether `slots` more values fit on the stack, which grows if necessary.
LUAGLUE_INLINE bool checkStack(lua_State* state, int slots) noexcept {
    if (isEnabled() && threadOf(state).call->limit - threadOf(state).top >= slots) return true;
    return lua_checkstack(state, slots) != 0;
}

}  // namespace lua_glue::detail::quick
