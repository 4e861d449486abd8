// Transfers of ownership through std::unique_ptr. LuaGlue is not told when native code deletes an object that it has
// taken. So the state keeps the object's links until the object returns to Lua, or until another object at the same
// address shows that it is gone.

#include <LuaGlue/Pointers.hpp>

#include "calls/Guard.hpp"
#include "objects/Links.hpp"
#include "pointers/Borrowing.hpp"

#include <algorithm>
#include <utility>

namespace lua_glue::detail {
namespace {

RegistryKey takenAnchorsKey;

std::string takenSlot(const void* object) { return "taken" + slotFor(object); }

/// Why native code cannot take ownership of `value`, or null if it can.
const char* whyNotTransferable(const Resolved& value, TypeId id, bool exact) noexcept {
    if (value.form->storage != Storage::Owner || !value.control->destroy) return "is not the script's alone to give";
    return exact && value.form->id != id ? "cannot be deleted through a base with no virtual destructor" : nullptr;
}

/// Whether anything uses the object, apart from the handle at `index` and the running call itself.
bool isInUse(lua_State* state, int index, const Control& control) {
    const Guard* guard = Guard::current();
    const auto holds =
        static_cast<std::size_t>(guard ? std::count(guard->held().begin(), guard->held().end(), &control) : 0);
    if (control.calls > holds || holds > 1) return true;
    // A function registered at run time keeps its arguments' handles open without a guard.
    if ((control.owner && control.owner->calls > holds) || (control.lease && control.lease->calls > holds)) return true;
    for (int other = lua_gettop(state); other > 0; --other) {
        if (other != index && resolve(state, other).control == &control) return true;
    }
    return control.holders != 0;
}

/// Keeps the links and the callbacks of the object at `index` alive after native code has taken it.
void keepLinksOfTaken(lua_State* state, int index, Control& control, const void* object) {
    lua_pushvalue(state, index);
    protect(state, 1, 0, [&](lua_State* inner) {
        pushRegistryTable(inner, &takenAnchorsKey);
        pushAnchorTable(inner, 1, control);
        lua_rawsetp(inner, -2, object);
    });
    const std::string slot = takenSlot(object);
    control.world->statics->setLink(slot, {&control});
    // The receiver is most likely the new owner, so it must be destroyed before the object's targets.
    if (Control* receiver = resolve(state, 1).control) receiver->setLink(slot, {&control});
}

}  // namespace

Match matchOwned(lua_State* state, int index, TypeId id, bool exact, Why* why) {
    if (matchClass(state, index, id, true, why) == Match::None) return Match::None;
    const Resolved value = resolve(state, index);
    const char* obstacle = whyNotTransferable(value, id, exact);
    return obstacle ? refuse(why, "this %s %s", value.form->type->path, obstacle) : Match::Exact;
}

void* takeOwned(lua_State* state, int index, TypeId id, bool exact) {
    index = lua_absindex(state, index);
    reserveStack(state, LUA_MINSTACK);
    const auto takeable = [&] {
        const Resolved value = resolve(state, index);
        void* object = value.as(id);
        if (!object || whyNotTransferable(value, id, exact)) fail("an object changed in use, or is given twice");
        return std::pair(value, object);
    };
    collectUntil(state, *takeable().first.control, [](const Control& used) { return used.holders == 0; });
    const auto [value, object] = takeable();
    Control& control = *value.control;
    if (isInUse(state, index, control)) value.reject("cannot be given away while it is in use");
    if (!control.links.empty() || (control.flags & Control::RunsLua) != 0) {
        if (Guard* guard = Guard::current()) guard->add(&control);
        keepLinksOfTaken(state, index, control, object);
        takeable();  // A finalizer may have run.
    }
    // A note may point at the object, which native code can delete from now on.
    control.notes.clear();
    control.world->forgetAddress(control);
    control.object = nullptr;
    control.destroy = nullptr;
    control.flags |= Control::Closed;
    return object;
}

void retainDependencies(lua_State* state, const void* object) {
    Control& control = *resolve(state, -1).control;
    Control& statics = *control.world->statics;
    if (const auto taken = statics.links.find(takenSlot(object)); taken != statics.links.end()) {
        const Control& former = *taken->second.target;
        for (const auto& [key, link] : former.links) control.setLink(key, link);
        if ((former.flags & Control::RunsLua) != 0) control.markRunsLua();
        lua_pushvalue(state, -1);
        protect(state, 1, 0, [&](lua_State* inner) {
            pushRegistryTable(inner, &takenAnchorsKey);
            lua_rawgetp(inner, 2, object);
            lua_setiuservalue(inner, 1, 1);
            lua_pushnil(inner);
            lua_rawsetp(inner, 2, object);
        });
        statics.dropLink(takenSlot(object));
        return;
    }
    keepReferredArguments(state);
}

}  // namespace lua_glue::detail
