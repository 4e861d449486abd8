#include "objects/OwnerTable.hpp"

#include "objects/World.hpp"

#include <algorithm>
#include <limits>
#include <new>
#include <utility>

namespace lua_glue::detail {
namespace {

RegistryKey ownerTableKey;

constexpr int leastOwnerCount = 64;

}  // namespace

void OwnerTable::add(lua_State* state, Owner& owner) {
    while (vacant_.empty()) grow(state);
    owner.position = vacant_.back();
    vacant_.pop_back();
    pushTable(state);
    quick::pushValue(state, -2);
    lua_rawseti(state, -2, owner.position);
    quick::pop(state);
}

void OwnerTable::remove(Owner& owner) noexcept {
    if (owner.position != 0) vacant_.push_back(std::exchange(owner.position, 0));
}

const Handle* OwnerTable::push(lua_State* state, int position, const Handle* owner) const noexcept {
    if (owner) {
        pushAt(state, position);
        if (quick::toUserdata(state, -1) == owner) return owner;
        quick::pop(state);
    }
    lua_pushnil(state);
    return nullptr;
}

void OwnerTable::pushAt(lua_State* state, int position) const noexcept {
    pushTable(state);
    lua_rawgeti(state, -1, position);
    quick::removeSecond(state);
}

void OwnerTable::pushTable(lua_State* state) const noexcept {
    if (quick::isEnabled()) return pushCollectable(state, Tag::Table, table_);
    lua_rawgetp(state, LUA_REGISTRYINDEX, &ownerTableKey);
}

// The table is replaced, because Lua would resize it by the entries that the collector has left, and hash the others.
void OwnerTable::grow(lua_State* state) {
    if (size_ > std::numeric_limits<int>::max() / 2) throw std::bad_alloc();
    const int size = std::max(leastOwnerCount, 2 * size_);
    pushNewTable(state, "v", size);
    if (size_ >= size) return lua_pop(state, 1);  // A finalizer has made it grow meanwhile.
    vacant_.reserve(static_cast<std::size_t>(size));
    for (int position = 1; position <= size_; ++position) {
        pushAt(state, position);
        lua_rawseti(state, -2, position);
    }
    const void* table = lua_topointer(state, -1);
    lua_rawsetp(state, LUA_REGISTRYINDEX, &ownerTableKey);
    table_ = table;
    for (int position = size; position > size_; --position) vacant_.push_back(position);
    size_ = size;
}

}  // namespace lua_glue::detail
