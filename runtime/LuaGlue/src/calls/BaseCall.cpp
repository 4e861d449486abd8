#include "calls/BaseCall.hpp"

#include "objects/References.hpp"

#include <algorithm>
#include <cstring>

namespace lua_glue::detail {
namespace {

const Virtual* findVirtual(const ImplementedObject& receiver, const Overload& function) noexcept {
    std::string_view name(function.signature, std::strcspn(function.signature, "("));
    name.remove_prefix(name.rfind('.') + 1);
    const auto isNamed = [name](const Virtual& method) { return method.name == name; };
    const Virtual* found = std::find_if(receiver.virtuals.begin(), receiver.virtuals.end(), isNamed);
    return found == receiver.virtuals.end() ? nullptr : found;
}

bool takesReceiver(World& world, const ImplementedObject& receiver, const Overload& function) {
    return function.count != 0 && castTo(world.classOf(receiver.id), function.parameters[0].id, receiver.object);
}

}  // namespace

void prepareBaseCall(lua_State* state, RunningCallback& running, const Overload& function) {
    const ImplementedObject& receiver = *running.receiver;
    running.baseCall = nullptr;
    const bool isTable = lua_istable(state, 1) && lua_topointer(state, 1) == receiver.table;
    const Resolved value = resolve(state, 1);
    if (!receiver.object || !(isTable || value.object)) return;
    World& world = World::of(state);
    if (!takesReceiver(world, receiver, function)) return;
    const Virtual* called = findVirtual(receiver, function);

    if (!isTable) {
        const bool isReceiver = castTo(world.classOf(receiver.id), value.form->id, receiver.object) == value.object;
        // Closures in the subclass's own table have a second upvalue, so `object:f()` stays a virtual call.
        const bool isVirtualCall = lua_toboolean(state, lua_upvalueindex(2)) != 0;
        if (isReceiver && !isVirtualCall && called == running.method && !called->required) running.baseCall = called;
        return;
    }
    if (called && called->required) fail("it is pure virtual, so there is no base's function to call");
    if (Control* control = world.findObject(receiver.object)) {
        pushLastOwner(state, *control);
        makeReference(state, receiver.id, false, {{receiver.object, control}});
    } else {
        running.pushLoan(state, receiver.id, receiver.object, false, Raising::No);
    }
    lua_replace(state, 1);
    running.baseCall = called;
}

}  // namespace lua_glue::detail
