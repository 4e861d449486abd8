#include "host/Operation.hpp"

#include "calls/ProtectedCall.hpp"
#include "host/Types.hpp"
#include "objects/HostLoans.hpp"

#include <stdexcept>

namespace lua_glue::host {
namespace {

using InputKind = Input::Kind;

/// The longest string that Lua interns.
constexpr std::size_t longestKey = 40;

}  // namespace

void Operation::grow(int slots) const {
    if (lua_checkstack(state_, slots) == 0) fail("stack overflow, or not enough memory");
}

void Operation::pushThroughApi(const Content& value) {
    if (value.state.store != reference_.store || !value.state.isLive() || !reference_.isLive()) {
        if (value.state.isLive() && value.type != Type::Nil)
            throw std::invalid_argument("the handle belongs to another Lua state");
        return lua_pushnil(state_);
    }
    if (value.hasCell()) {
        const auto& cell = *static_cast<const Cell*>(value.cell);
        lua_pushvalue(cell.anchorThread, cell.index);
        return lua_xmove(cell.anchorThread, state_, 1);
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

bool Operation::pushRecentLoan(std::size_t place, bool readOnly) {
    const int top = this->top();
    detail::pushCopy(state_, detail::threadOf(store_.keyThread).top[-1]);
    lua_rawgeti(state_, -1, static_cast<lua_Integer>(place) + 1);
    const detail::Value handle = detail::threadOf(state_).top[-1];
    popTo(top);
    const detail::Form* form = detail::cachedForm(handle);
    if (!form || form->readOnly != readOnly ||
        !detail::isLoanCurrent(*static_cast<detail::Reference*>(detail::memoryOf(handle))))
        return false;
    detail::pushCopy(state_, handle);
    return true;
}

void Operation::pushPointer(const Input& pointer) {
    const bool readOnly = pointer.kind == InputKind::ConstPointer;
    const std::size_t place = detail::numberOf(pointer.data) / alignof(void*) % Store::loanCount;
    const Store::RecentLoan recent = store().loans[place];
    if (recent.object == pointer.data && recent.type == pointer.type && pushRecentLoan(place, readOnly)) return;

    detail::World& world = detail::World::of(state_);
    const bool isLoan =
        detail::pushHostLoan(state_, world, classOf(world, *pointer.type), const_cast<void*>(pointer.data), readOnly);
    if (!isLoan || !store().knowsLayout) return;
    detail::pushCopy(state_, detail::threadOf(store_.keyThread).top[-1]);
    lua_pushvalue(state_, -2);
    lua_rawseti(state_, -2, static_cast<lua_Integer>(place) + 1);  // The slot exists, so this allocates nothing.
    lua_pop(state_, 1);
    store_.loans[place] = {pointer.data, pointer.type};
}

void Operation::pushThroughApi(const Input& value) {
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
            if (const detail::ShortString* key = findKey(store(), value))
                return pushTagged(state_, detail::Tag::ShortString, key);
            return protect(
                0, 1, [&](lua_State* inner) { lua_pushlstring(inner, static_cast<const char*>(data), value.size); });
        case InputKind::Pointer:
        case InputKind::ConstPointer:
            return pushPointer(value);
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

void Operation::pushNewKey(const Input& key) {
    push(key);
    if (key.size > longestKey || !store().knowsLayout) return;
    const detail::Value& pushed = detail::threadOf(state_).top[-1];
    if (pushed.tag != detail::Tag::ShortString) return;
    const std::size_t place = keyCacheIndex(key);
    detail::Value& slot = detail::frameOf(store_.keyThread)[place + 1];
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

void Operation::moveTo(lua_State* target, int count) {
    if (target == state_) return keepStack();
    if (lua_checkstack(target, count + 1) == 0) fail("stack overflow, or not enough memory");
    lua_rawgeti(target, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    const bool isOurs = lua_tothread(target, -1) == state_;
    lua_pop(target, 1);
    if (!isOurs) throw std::invalid_argument("the handle belongs to another Lua state");
    lua_xmove(state_, target, count);
}

void Operation::recaptureThroughApi(Object& target, lua_State* thread, int index) {
    if (!store().spare && lua_type(thread, index) >= LUA_TSTRING) store_.addSpareCell(state_);
    Content content;
    content.state = reference_;
    content.type = lua_isnone(thread, index) ? Type::Nil : static_cast<Type>(lua_type(thread, index));
    if (content.hasCell()) {
        if (lua_checkstack(thread, 1) == 0) fail("stack overflow, or not enough memory");
        Cell& cell = *std::exchange(store_.spare, store_.spare->next);
        lua_pushvalue(thread, index);
        lua_xmove(thread, cell.anchorThread, 1);
        if (store_.knowsLayout) cell.value = detail::threadOf(cell.anchorThread).top[-1];
        lua_replace(cell.anchorThread, cell.index);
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
    target = Object(content);
}

void Operation::captureRest(CallResult& result, lua_State* thread, int count) {
    result.more_ = new MoreResults;
    std::vector<Object>& values = result.more_->values;
    values.reserve(static_cast<std::size_t>(count));
    for (int index = -count; index < 0; ++index) values.push_back(capture(thread, index));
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
