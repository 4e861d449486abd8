#include "host/Operation.hpp"

#include "calls/ProtectedCall.hpp"
#include "host/Types.hpp"
#include "objects/Lending.hpp"

#include <stdexcept>

namespace lua_glue::host {
namespace {

using InputKind = Input::Kind;

/// Lua interns the strings up to this size.
constexpr std::size_t longestKey = 40;

/// Lua keeps the type of a value in the low bits of its tag.
Type typeOfTag(detail::Tag tag) noexcept { return static_cast<Type>(static_cast<unsigned>(tag) & 0x0FU); }

/// Looks at a few letters only: two keys with one place cost time, and nothing else.
std::size_t placeOfKey(const unsigned char* letters, std::size_t size) noexcept {
    if (size == 0) return 0;
    const std::size_t mixed =
        letters[0] * 7U + letters[size / 3] * 131U + letters[size * 2 / 3] * 31U + letters[size - 1] + size * 53U;
    return mixed % Store::keyCount;
}

}  // namespace

inline void Operation::pushCell(const Cell& cell) noexcept {
    if (store_.isDirect) return detail::pushCopy(state_, cell.value);
    lua_pushvalue(cell.shelf, cell.index);
    lua_xmove(cell.shelf, state_, 1);
}

void Operation::push(const Content& value) {
    if (value.state.store != reference_.store || !value.state.isLive()) [[unlikely]] {
        if (value.state.isLive() && value.type != Type::Nil)
            throw std::invalid_argument("the handle belongs to another Lua state");
        return lua_pushnil(state_);
    }
    if (value.hasCell()) {
        static_cast<void>(store());
        return pushCell(*static_cast<const Cell*>(value.cell));
    }
    switch (value.type) {
        case Type::Number:
            return value.isInteger ? lua_pushinteger(state_, value.integer) : lua_pushnumber(state_, value.number);
        case Type::Boolean:
            return lua_pushboolean(state_, static_cast<int>(value.integer));
        case Type::LightUserdata:
            return lua_pushlightuserdata(state_, value.pointer);
        default:
            return lua_pushnil(state_);
    }
}

const detail::ShortString* Operation::findKey(const Input& text) const noexcept {
    const auto* letters = static_cast<const unsigned char*>(text.data);
    const detail::ShortString* key = reference_.isLive() ? store_.keys[placeOfKey(letters, text.size)] : nullptr;
    if (!key || key->size != text.size) return nullptr;
    for (std::size_t i = 0; i < text.size; ++i) {
        if (static_cast<unsigned char>(key->letters()[i]) != letters[i]) return nullptr;
    }
    return key;
}

void Operation::push(const Input& value) {
    void* data = const_cast<void*>(value.data);
    switch (value.kind) {
        case InputKind::Nil:
            return lua_pushnil(state_);
        case InputKind::Boolean:
            return lua_pushboolean(state_, static_cast<int>(value.integer));
        case InputKind::Integer:
            return lua_pushinteger(state_, value.integer);
        case InputKind::Number:
            return lua_pushnumber(state_, value.number);
        case InputKind::Handle:
            return push(*static_cast<const Object*>(data));
        case InputKind::Text:
            if (const detail::ShortString* key = findKey(value)) {
                detail::Value text{};
                text.object = const_cast<detail::ShortString*>(key);
                text.tag = detail::Tag::ShortString;
                return detail::pushCopy(state_, text);
            }
            return protect(
                0, 1, [&](lua_State* inner) { lua_pushlstring(inner, static_cast<const char*>(data), value.size); });
        case InputKind::Pointer:
        case InputKind::ConstPointer: {
            detail::World& world = detail::World::of(state_);
            return detail::pushLent(state_, world, classOf(world, *value.type), data,
                                    value.kind == InputKind::ConstPointer);
        }
        case InputKind::Many: {
            const auto& values = *static_cast<const MultipleResults*>(data);
            if (values.size() != 1) fail("expected one Lua value, got %zu", values.size());
            return push(values.front());
        }
        case InputKind::Custom: {
            const detail::HostPush lendsPointers;
            return protect(0, 1, [&](lua_State* inner) {
                value.push(inner, data);
                if (lua_gettop(inner) != 1) fail("a codec must push one value, but pushed %d", lua_gettop(inner));
            });
        }
    }
}

void Operation::pushKey(const Input& key) {
    push(key);
    if (key.kind != InputKind::Text || key.size > longestKey || !store().isDirect) return;
    const detail::Value& pushed = detail::threadOf(state_).top[-1];
    if (pushed.tag != detail::Tag::ShortString) return;
    const std::size_t place = placeOfKey(static_cast<const unsigned char*>(key.data), key.size);
    detail::Value& slot = detail::frameOf(store_.keyShelf)[place + 1];
    slot.object = pushed.object;
    slot.tag = pushed.tag;
    store_.keys[place] = static_cast<const detail::ShortString*>(pushed.object);
}

int Operation::pushAll(const Input& value) {
    if (value.kind != InputKind::Many) {
        push(value);
        return 1;
    }
    const auto& values = *static_cast<const MultipleResults*>(value.data);
    for (const Object& element : values) {
        reserve(1);
        push(element);
    }
    return static_cast<int>(values.size());
}

int Operation::pushAll(Inputs values) {
    int count = 0;
    for (const Input& value : values) {
        count += pushAll(value);
        if (value.kind == InputKind::Many) reserve(static_cast<int>(values.size()));
    }
    return count;
}

void Operation::moveTo(lua_State* target, int count) {
    if (target == state_) return keepStack();
    if (lua_checkstack(target, count + 1) == 0) fail("stack overflow, or not enough memory");
    lua_rawgeti(target, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    const bool isOurs = lua_tothread(target, -1) == state_;
    lua_pop(target, 1);
    if (!isOurs) throw std::invalid_argument("the handle belongs to another Lua state");
    lua_xmove(state_, target, count);
}

/// A collectable `source` needs a spare cell.
template <class Source>
inline void Operation::fill(Content& content, const Source& source) noexcept {
    content.state = reference_;
    content.type = typeOfTag(source.tag);
    if (content.hasCell()) {
        Cell& cell = *std::exchange(store_.spare, store_.spare->next);
        detail::Value& slot = detail::frameOf(cell.shelf)[cell.index];
        cell.value.integer = slot.integer = source.integer;
        cell.value.tag = slot.tag = source.tag;
        cell.uses.store(1, std::memory_order_relaxed);
        content.cell = &cell;
    } else if (content.type == Type::Boolean) {
        content.integer = source.tag == detail::Tag::True ? 1 : 0;
    } else if (content.type != Type::Nil) {
        content.isInteger = source.tag == detail::Tag::Integer;
        content.integer = source.integer;
    }
}

bool Operation::tryCapture(const detail::Node& node, Content& content) noexcept {
    const Type type = typeOfTag(node.tag);
    if (type == Type::Nil || (type >= Type::String && !store_.spare)) return false;
    fill(content, node);
    return true;
}

Object Operation::capture(lua_State* thread, int index) {
    if (!store().spare && lua_type(thread, index) >= LUA_TSTRING) store_.addSpareCell(state_);
    Content content;
    if (const detail::Value* slot = store_.isDirect ? detail::peek(thread, index) : nullptr) {
        fill(content, *slot);
        return Object(content);
    }

    content.state = reference_;
    content.type = lua_isnone(thread, index) ? Type::Nil : static_cast<Type>(lua_type(thread, index));
    if (content.hasCell()) {
        if (lua_checkstack(thread, 1) == 0) fail("stack overflow, or not enough memory");
        Cell& cell = *std::exchange(store_.spare, store_.spare->next);
        lua_pushvalue(thread, index);
        lua_xmove(thread, cell.shelf, 1);
        if (store_.isDirect) cell.value = detail::threadOf(cell.shelf).top[-1];
        lua_replace(cell.shelf, cell.index);
        cell.uses.store(1, std::memory_order_relaxed);
        content.cell = &cell;
    } else if (content.type == Type::LightUserdata) {
        content.pointer = lua_touserdata(thread, index);
    } else if (content.type == Type::Boolean) {
        content.integer = lua_toboolean(thread, index);
    } else if (lua_isinteger(thread, index) != 0) {
        content.isInteger = true;
        content.integer = lua_tointeger(thread, index);
    } else {
        content.number = lua_tonumber(thread, index);
    }
    return Object(content);
}

void Operation::throwError() {
    const Unguarded unguarded;
    if (lua_checkstack(state_, 1 + detail::protectedCallSlots) == 0)
        throw std::runtime_error("stack overflow, or not enough memory");
    throw std::runtime_error(std::string(detail::errorText(state_)));
}

std::string describeKey(const Input& key) {
    if (key.kind == InputKind::Text) return "field '" + std::string(static_cast<const char*>(key.data), key.size) + "'";
    if (key.kind == InputKind::Integer) return "element " + std::to_string(key.integer);
    const Content* held = key.kind == InputKind::Handle ? &static_cast<const Object*>(key.data)->content() : nullptr;
    return held && held->isInteger ? "element " + std::to_string(held->integer) : "a field";
}

}  // namespace lua_glue::host
