// Converts raw pointers inside containers, and keeps their objects alive.

#include "pointers/Borrowing.hpp"

#include <LuaGlue/Pointers.hpp>

#include "calls/Guard.hpp"
#include "objects/HostLoans.hpp"
#include "objects/Links.hpp"

namespace lua_glue {
namespace detail {
namespace {

/// `pushReferring` pushes this variable's address after the copied arguments, to mark where they end.
char endOfArguments = 0;

/// Bounds the recursion, because a callback may have made the table cyclic since it was checked. No C++ type nests
/// containers this deep.
constexpr int maxNesting = 16;

void retainFromTop(Call& call, int holder, std::string_view prefix, int depth) {
    lua_State* state = call.state();
    const int value = lua_gettop(state);
    if (const Resolved object = resolve(state, value); object.control || object.object) {
        call.retain(holder, std::string(prefix) + slotFor(object.object), value);
    } else if (lua_istable(state, value) && depth < maxNesting) {
        reserveStack(state, LUA_MINSTACK);
        for (lua_pushnil(state); lua_next(state, value) != 0; lua_pop(state, 1))
            retainFromTop(call, holder, prefix, depth + 1);
    }
}

}  // namespace

int referredArguments(lua_State* state) noexcept {
    for (int index = 1; index <= lua_gettop(state) && index <= maxArguments + 1; ++index) {
        if (lua_touserdata(state, index) == &endOfArguments) return index - 1;
    }
    return -1;
}

void keepReferredArguments(lua_State* state) {
    for (int index = referredArguments(state); index > 0; --index) retainWithLinks(state, lua_gettop(state), index);
}

void pushReferring(Call& call, void (*push)(lua_State*, void*), void* data) {
    lua_State* state = call.state();
    reserveStack(state, call.count() + 1);
    for (int index = 1; index <= call.count(); ++index) lua_pushvalue(state, index);
    lua_pushlightuserdata(state, &endOfArguments);
    protect(state, push, data, call.count() + 1, 1);
}

void pushBorrowed(lua_State* state, TypeId id, const void* object, bool readOnly) {
    const int count = referredArguments(state);
    if (count < 0 && HostPush::isActive()) {
        reserveStack(state, LUA_MINSTACK);
        World& world = World::of(state);
        if (!object) return lua_pushnil(state);
        pushHostLoan(state, world, world.classOf(id), const_cast<void*>(object), readOnly);
        return;
    }
    if (count < 0) fail("a pointer cannot go to Lua here, since nothing tells who owns its object");
    Call(state, count, Call::Mode::Protected).pushReference(id, const_cast<void*>(object), readOnly);
}

void* borrow(lua_State* state, int index, TypeId id) {
    const Resolved value = resolve(state, index);
    void* object = value.as(id);
    if (!object) fail("an object changed in use");
    Guard* guard = Guard::current();
    if (!guard) return object;  // A host is reading the pointer from a handle, and is responsible for its lifetime.
    if (value.control && (value.control->flags & Control::CallbackLoans) != 0) {
        value.reject("is only lent to a callback, so it cannot go in a list");
    }
    guard->add(value.control);
    return object;
}

}  // namespace detail

void retainEach(Call& call, int holder, int argument, std::string_view prefix) {
    lua_State* state = call.state();
    reserveStack(state, 2);
    holder == theState ? lua_pushnil(state) : lua_pushvalue(state, holder);
    lua_pushvalue(state, argument);
    protect(state, 2, 0, [&](lua_State* inner) {
        Call frame(inner, 2, Call::Mode::Protected);
        detail::retainFromTop(frame, holder == theState ? theState : 1, prefix, 0);
    });
}

}  // namespace lua_glue
