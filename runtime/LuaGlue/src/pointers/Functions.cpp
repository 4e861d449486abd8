// The closures that wrap a std::function. Upvalue 1 is a Box with the function. The other upvalues are the objects that
// the function may have captured.

#include <LuaGlue/Finalizers.hpp>
#include <LuaGlue/Functions.hpp>

#include "calls/Guard.hpp"
#include "objects/Handles.hpp"
#include "pointers/Borrowing.hpp"

namespace lua_glue::detail {
namespace {

struct Box {
    const Overload* overload;
    std::shared_ptr<void> function;
};

Box& boxAt(lua_State* state, int index) { return *static_cast<Box*>(lua_touserdata(state, index)); }

int callFunction(lua_State* state) { return dispatch(state, boxAt(state, lua_upvalueindex(1)).overload); }

int emptyBox(lua_State* state) {
    boxAt(state, 1).function.reset();
    return 0;
}

}  // namespace

void pushFunction(lua_State* state, const Overload& overload, std::shared_ptr<void> function) {
    const int captured = std::max(referredArguments(state), 0);
    reserveStack(state, captured);
    for (int index = 1; index <= captured; ++index) lua_pushvalue(state, index);
    protect(state, captured, 1, [&](lua_State* inner) {
        if (isRunningFinalizer(inner)) fail("a finalizer cannot get a C++ function");
        Box& box = *new (lua_newuserdatauv(inner, sizeof(Box), 0)) Box{&overload, nullptr};
        setFinalizer(inner, emptyBox);
        box.function = std::move(function);
        lua_insert(inner, 1);
        lua_pushcclosure(inner, callFunction, captured + 1);
    });
}

std::shared_ptr<void> runningFunction(lua_State* state) {
    for (int upvalue = 2; !lua_isnone(state, lua_upvalueindex(upvalue)); ++upvalue) {
        lua_pushvalue(state, lua_upvalueindex(upvalue));
        const Resolved source = resolve(state, -1);
        lua_pop(state, 1);
        if (source.fault) fail("the %s that it came from %s", source.form->type->path, source.fault);
        Guard::current()->add(source.control);
    }
    std::shared_ptr<void> function = boxAt(state, lua_upvalueindex(1)).function;
    if (!function) fail("it has been collected");
    return function;
}

}  // namespace lua_glue::detail
