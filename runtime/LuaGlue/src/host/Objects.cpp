// Creates, compares and converts handles, and moves values between handles and stacks.

#include <LuaGlue/Values/Conversions.hpp>
#include <LuaGlue/Values/StackAccess.hpp>

#include "host/Operation.hpp"

#include <algorithm>
#include <stdexcept>

namespace lua_glue {
namespace host {

Object objectAt(lua_State* state, int index) {
    return perform(stateOf(state), [&](Operation& operation) {
        // The C API accepts an index above the top only within the stack's reserved space, so the range is checked
        // here.
        const int top = lua_gettop(state);
        const bool isAbsent = index == 0 || index > top || (index < -top && index > LUA_REGISTRYINDEX);
        return isAbsent ? Object(Content{operation.reference(), Type::Nil, false, {}})
                        : operation.capture(state, index);
    });
}

Object makeObject(StateRef state, const Input& value) {
    if (value.kind == Input::Kind::Integer && state.isLive())
        return Object(Content{state, Type::Number, true, {value.integer}});
    return perform(state, [&](Operation& operation) {
        operation.reserve();
        operation.push(value);
        return operation.capture(-1);
    });
}

int pushOnto(lua_State* target, const Input& value) {
    return perform(stateOf(target), [&](Operation& operation) {
        operation.reserve();
        const int count = operation.pushAll(value);
        operation.moveTo(target, count);
        return count;
    });
}

int pushObject(const Object& value, lua_State* target) {
    if (value.get_type() == Type::None) return target ? pushOnto(target, {}) : 0;
    return perform(value, [&](Operation& operation) {
        operation.reserve();
        operation.push(value);
        operation.moveTo(target ? target : operation.state(), 1);
        return 1;
    });
}

bool areEqual(const Object& left, const Object& right) {
    if (!left.valid() || !right.valid()) return left.valid() == right.valid();
    if (left.content().state.store != right.content().state.store) return false;
    return perform(left, [&](Operation& operation) {
        operation.reserve();
        operation.push(left);
        operation.push(right);
        return lua_rawequal(operation.state(), -1, -2) != 0;
    });
}

void requireType(const Object& value, Type type) {
    if (!value.valid() || value.get_type() == type) return;
    throw std::invalid_argument(std::string("expected ") + nameOf(type) + ", got " + nameOf(value.get_type()));
}

bool matches(const Object& value, Matcher check) {
    if (value.get_type() == Type::None) return false;
    return perform(value, [&](Operation& operation) {
        const int index = operation.reserve(LUA_MINSTACK) + 1;
        const Operation::Unguarded unguarded;
        operation.push(value);
        return check(operation.state(), index, nullptr) != Match::None;
    });
}

void convert(const Object& value, const Conversion& conversion, void* storage, const Input* key) {
    perform(value, [&](Operation& operation) {
        const int index = operation.reserve(LUA_MINSTACK) + 1;
        const Operation::Unguarded unguarded;
        operation.push(value);
        if (conversion.check(operation.state(), index, nullptr) == Match::None) {
            Why why;
            conversion.check(operation.state(), index, &why);
            throw std::runtime_error(key ? describeKey(*key) + ": " + why.text : why.text);
        }
        conversion.construct(operation.state(), index, storage);
    });
}

}  // namespace host

void FieldRef::requireCallable(const Object& value) const {
    if (const Table metatable = value.metatable(); metatable.valid() && metatable.raw_get("__call").valid()) return;
    fail("attempt to call a %s value (%s)", host::nameOf(value.get_type()), host::describeKey(key()).c_str());
}

PushGuard::PushGuard(const Object& value) : state_(value.content().state), entry_(host::enter(state_)) {
    try {
        value.push();
    } catch (...) {
        host::leaveWithoutDelivery(entry_);
        throw;
    }
    index_ = lua_gettop(value.lua_state());
}

PushGuard::~PushGuard() {
    lua_State* state = state_.isLive() ? state_.store->mainState.load() : nullptr;
    if (state && lua_gettop(state) >= index_) lua_remove(state, index_);
    if (entry_ != 0) host::leaveWithoutDelivery(entry_);
}

Arguments::Arguments(lua_State* state, int first, int count) : state_(state), first_(lua_absindex(state, first)) {
    const int available = std::max(lua_gettop(state) - first_ + 1, 0);
    if (first_ < 1 || count > available) throw std::out_of_range("the arguments reach past the stack");
    count_ = count < 0 ? available : count;
}

StackValue Arguments::operator[](std::size_t index) const {
    if (index < size()) return {state_, first_ + static_cast<int>(index)};
    throw std::out_of_range("there is no argument " + std::to_string(index) + " among " + std::to_string(count_) +
                            ", counted from 0");
}

Arguments Arguments::slice(std::size_t offset) const {
    if (offset > size()) throw std::out_of_range("the slice starts past the last argument");
    return Arguments(state_, first_ + static_cast<int>(offset), count_ - static_cast<int>(offset));
}

MultipleResults Arguments::values() const {
    MultipleResults all;
    all.reserve(size());
    for (const StackValue value : *this) all.push_back(value.object());
    return all;
}

int Arguments::push(lua_State* target) const { return Push(target ? target : state_, values()); }

}  // namespace lua_glue
