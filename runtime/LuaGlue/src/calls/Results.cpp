// Pushes results that a function returns by pointer or reference, and finds the object that owns each.

#include "calls/Guard.hpp"
#include "calls/RunningCallback.hpp"
#include "objects/Children.hpp"
#include "objects/Cursors.hpp"
#include "objects/HostLoans.hpp"
#include "objects/Links.hpp"
#include "objects/Overwrites.hpp"
#include "objects/References.hpp"

namespace lua_glue {
namespace detail {
namespace {

Reference volatileReference(Control& control, void* address) noexcept {
    return {{address, &control}, true, control.generation};
}

/// Whether an outer call that is still running may free memory that `control` owns, without invalidating a reference
/// that is created now.
bool isBeingChanged(const Control& control) noexcept {
    if (!control.mutatingCall || control.mutatingCall == BusyScope::innermost()) return false;
    const RunningCallback* running = RunningCallback::current();
    return !running || !running->endsReferencesInto(control);
}

/// If the argument at `index` contains `object`, pushes a reference into that argument and returns true.
LUAGLUE_INLINE bool pushPartOf(lua_State* state, int index, TypeId id, void* object, bool readOnly, Raising raising) {
    const Resolved parent = resolve(state, index);
    if (!parent.contains(object)) return false;
    if ((readOnly || !parent.form->readOnly) && parent.as(id) == object) {
        quick::pushValue(state, index);
    } else if (parent.control) {
        pushReferenceInto(state, index, id, readOnly, referenceInto(parent, object), raising);
    } else {
        pushAliasInto(state, index, id, readOnly, {object, parent.isOverwritten()}, raising);
    }
    return true;
}

/// If the argument at `index` retains an object that contains `object`, pushes a reference into that object and returns
/// true.
bool pushLinkedBy(lua_State* state, int index, TypeId id, void* object, bool readOnly) {
    const Control* holder = resolve(state, index).control;
    if (!holder) return false;
    const StoredLink* found = holder->linkAround(object);
    if (!found) return false;

    Control* target = found->target;
    const Use use(target);  // Fetching the owner allocates, and a finalizer could replace the link.
    const Reference reference = found->pins ? volatileReference(*target, object) : Reference{{object, target}};
    target ? pushOpenOwner(state, *target) : lua_pushnil(state);
    if (quick::isNil(state, -1)) {
        const std::string key(found->key);
        lua_pop(state, 1);
        pushOwnerAt(state, index);
        protect(state, 1, 1, [&](lua_State* inner) {
            pushAnchorTable(inner, 1, *holder);
            lua_pushlstring(inner, key.data(), key.size());
            lua_rawget(inner, -2);
        });
    }
    if (target) {
        makeReference(state, id, readOnly, reference);
    } else {
        makeAlias(state, id, readOnly, object);
    }
    return true;
}

}  // namespace
}  // namespace detail

void Call::pushBytes(TypeId id, const void* bytes, std::size_t size, int nestedCount) {
    if (mode_ != Mode::Protected) return detail::pushBare(state_, id, bytes, size, nestedCount);
    protect(state_, 0, 1, [&](lua_State* inner) { detail::pushBare(inner, id, bytes, size, nestedCount); });
}

void Call::pushReference(TypeId id, void* object, bool readOnly) {
    if (!object) return lua_pushnil(state_);
    reserveStack(state_, LUA_MINSTACK);
    for (int index = 1; index <= count_; ++index) {
        if (detail::pushPartOf(state_, index, id, object, readOnly, detail::Raising{mayRaise()})) return;
    }
    for (int index = 1; index <= count_; ++index) {
        if (detail::pushLinkedBy(state_, index, id, object, readOnly)) return;
    }
    detail::World& world = detail::World::of(state_);
    detail::Control* known = world.findObject(object);
    if (detail::Control* owner = known ? known : detail::findHostLoan(world, object)) {
        detail::pushLastOwner(state_, *owner);
        return detail::makeReference(state_, id, readOnly, {{object, owner}});
    }
    if (detail::pushChild(state_, count_, id, object, readOnly)) return;
    // No owner is known. Assumes that the first object argument owns the memory, and may free it in a later call.
    for (int index = 1; index <= count_; ++index) {
        const detail::Resolved argument = detail::resolve(state_, index);
        if (argument.fault) argument.reject(argument.fault);
        if (!argument.control) continue;
        detail::Control& memoryOwner = argument.control->memoryOwner();
        if (detail::isBeingChanged(memoryOwner)) argument.reject("is being changed by a call that has not returned");
        &memoryOwner == argument.control ? detail::pushOwnerAt(state_, index)
                                         : detail::pushLastOwner(state_, memoryOwner);
        return detail::makeReference(state_, id, readOnly, detail::volatileReference(memoryOwner, object));
    }
    lua_pushnil(state_);
    if (world.classOf(id).isValue) return detail::makeAlias(state_, id, readOnly, object);
    detail::makeReference(state_, id, readOnly, {{object, world.statics}});
}

void Call::makeResultCursor() {
    const detail::Resolved result = detail::resolve(state_, theResult);
    if (!result.control) return;
    // Cursor arguments come first: the result more likely points into their source than into another argument, such as
    // a query.
    for (const bool wantsCursors : {true, false}) {
        for (int index = 1; index <= count_; ++index) {
            const detail::Resolved argument = detail::resolve(state_, index);
            if (!argument.control || argument.control->sources.empty() == wantsCursors) continue;
            // The result is assumed not to point into a value class, or into another object of its own class.
            if (argument.form->type->isValue || (!wantsCursors && argument.form->id == result.form->id)) continue;
            if (detail::isBeingChanged(argument.control->memoryOwner())) {
                argument.reject("is being changed by a call that has not returned");
            }
            detail::addSource(state_, *argument.control);
        }
    }
}

void Call::pushMember(TypeId id, void* member) {
    const bool readOnly = detail::formOf(state_, 1)->readOnly;
    if (member && mayRaise() && detail::pushPartOf(state_, 1, id, member, readOnly, detail::Raising::Yes)) return;
    pushReference(id, member, readOnly);
}

void Call::watchElements() {
    const detail::Resolved container = detail::resolve(state_, 1);
    // The elements of a movable container become invalid with it.
    if (container.control && !container.isMovable()) detail::watchElements(*container.control, slot(1).pointer);
}

void Call::pushElement(TypeId id, detail::Locator locate, lua_Integer index, bool readOnly) {
    const detail::Resolved owner = detail::resolve(state_, 1);
    void* container = slot(1).pointer;
    // Inside an element or a bare value, the element becomes an ordinary reference at a fixed offset.
    if (!owner.control || (owner.reference() && owner.reference()->locate)) {
        return pushReference(id, locate(container, index), readOnly);
    }
    detail::Reference element = detail::referenceInto(owner, container);
    element.locate = locate;
    element.index = index;
    element.removals = owner.control->removals;
    detail::pushReferenceInto(state_, 1, id, readOnly, element, detail::Raising{mayRaise()});
}

}  // namespace lua_glue
