#pragma once

// The inline fast paths of Operation, which access Lua's stack directly. Operation.hpp includes this file.

#include <cstring>

namespace lua_glue::host {

/// Lua keeps the type of a value in the low bits of its tag.
LUAGLUE_INLINE Type typeOfTag(detail::Tag tag) noexcept {
    return static_cast<Type>(static_cast<unsigned>(tag) & 0x0FU);
}

/// The index of `text` in `Store::keys`. It hashes only three characters and the length, since a collision costs only
/// time.
LUAGLUE_INLINE std::size_t keyCacheIndex(const Input& text) noexcept {
    const auto* letters = static_cast<const unsigned char*>(text.data);
    const std::size_t size = text.size;
    if (size == 0) return 0;
    return (letters[0] * 7U + letters[size / 2] * 31U + letters[size - 1] + size * 53U) % Store::keyCount;
}

LUAGLUE_INLINE void pushTagged(lua_State* state, detail::Tag tag, const void* object) noexcept {
    detail::Value& slot = *detail::threadOf(state).top++;
    slot.object = const_cast<void*>(object);
    slot.tag = tag;
}

/// Stores `source` in the cell's stack slot, which keeps it alive.
LUAGLUE_INLINE void anchor(Cell& cell, const detail::Value& source) noexcept {
    detail::Value& slot = detail::frameOf(cell.anchorThread)[cell.index];
    cell.value.integer = slot.integer = source.integer;
    cell.value.tag = slot.tag = source.tag;
}

/// The cached Lua string that equals `text`, or null.
LUAGLUE_INLINE const detail::ShortString* findKey(const Store& store, const Input& text) noexcept {
    const detail::ShortString* key = store.keys[keyCacheIndex(text)];
    return key && detail::hasLetters(*key, {static_cast<const char*>(text.data), text.size}) ? key : nullptr;
}

LUAGLUE_INLINE void Operation::push(const Object& value) {
    const Content& content = value.content();
    const bool isOurs = content.state.store == reference_.store && content.state.generation == reference_.generation;
    if (LUAGLUE_RARELY(!knowsLayout_ || !isOurs)) return pushThroughApi(content);
    if (content.hasCell() && reference_.isLive())
        return detail::pushCopy(state_, static_cast<const Cell*>(content.cell)->value);
    content.isInteger ? detail::pushInteger(state_, content.integer) : pushThroughApi(content);
}

LUAGLUE_INLINE void Operation::push(const Input& value) {
    if (knowsLayout_ && value.kind == Input::Kind::Number) return detail::pushFloat(state_, value.number);
    if (knowsLayout_ && value.kind == Input::Kind::Integer) return detail::pushInteger(state_, value.integer);
    pushThroughApi(value);
}

LUAGLUE_INLINE void Operation::push(lua_CFunction function) noexcept {
    if (!knowsLayout_) return lua_pushcfunction(state_, function);
    pushTagged(state_, detail::Tag::LightFunction, reinterpret_cast<const void*>(function));
}

LUAGLUE_INLINE void Operation::pushKey(const Input& key) {
    if (key.kind != Input::Kind::Text) return push(key);
    const detail::ShortString* known = findKey(store(), key);
    known ? pushTagged(state_, detail::Tag::ShortString, known) : pushNewKey(key);
}

LUAGLUE_INLINE int Operation::pushAll(Inputs values) {
    int count = 0;
    for (const Input& value : values) {
        if (LUAGLUE_RARELY(value.kind == Input::Kind::Many)) {
            count += pushAll(value);
            reserve(static_cast<int>(values.size()));
        } else {
            push(value);
            ++count;
        }
    }
    return count;
}

/// Makes `content` hold `source`. If `source` is collectable, the store must have a spare cell.
LUAGLUE_INLINE void Operation::fill(Content& content, const detail::Value& source) noexcept {
    content.state = reference_;
    content.type = typeOfTag(source.tag);
    content.isInteger = source.tag == detail::Tag::Integer;
    if (content.hasCell()) {
        Cell& cell = *std::exchange(store_.spare, store_.spare->next);
        anchor(cell, source);
        cell.uses.store(1, std::memory_order_relaxed);
        content.cell = &cell;
    } else if (content.type > Type::Boolean) {
        content.integer = source.integer;
    } else {
        content.integer = source.tag == detail::Tag::True ? 1 : 0;
    }
}

LUAGLUE_INLINE void Operation::recapture(Object& target, lua_State* thread, int index) {
    const detail::Value* slot = knowsLayout_ && reference_.isLive() ? detail::peek(thread, index) : nullptr;
    Content& content = target.content_;
    const bool needsCell = slot && typeOfTag(slot->tag) >= Type::String;
    if (slot && !content.hasCell() && (!needsCell || store_.spare)) return fill(content, *slot);
    if (needsCell && content.hasCell() && content.cell->uses.load(std::memory_order_acquire) == 1) {
        content.type = typeOfTag(slot->tag);
        return anchor(*static_cast<Cell*>(content.cell), *slot);
    }
    recaptureThroughApi(target, thread, index);
}

LUAGLUE_INLINE Object Operation::capture(lua_State* thread, int index) {
    Object captured;
    recapture(captured, thread, index);
    return captured;
}

LUAGLUE_INLINE CallResult Operation::takeResults(lua_State* thread, int count) {
    CallResult result;
    result.count_ = count;
    if (count != 0) recapture(result.first_, thread, -count);
    if (count > 1) captureRest(result, thread, count - 1);
    return result;
}

}  // namespace lua_glue::host
