#include "objects/Handles.hpp"

#include "objects/Busy.hpp"
#include "objects/Dangling.hpp"
#include "objects/Overwrites.hpp"
#include "objects/References.hpp"

#include <cstring>
#include <utility>

namespace lua_glue::detail {
namespace {

/// The extra bytes that the collector is charged for each owner. Lua counts a finalized userdata, and all that it
/// refers to, as live when it schedules the next cycle. Without the charge, more dead owners would pile up in each
/// cycle than in the one before.
constexpr std::size_t ownerCharge = 512;

/// Does what `pushEmptyOwner` does, but may raise a Lua error.
LUAGLUE_INLINE Owner& createOwner(lua_State* state, World& world, TypeId id) {
    world.collectIfDue(state);
    world.chargeCollector(state, ownerCharge);
    Owner& owner = *new (lua_newuserdatauv(state, sizeof(Owner), 1)) Owner{{nullptr, &closedControl}};
    setForm(state, id, Storage::Owner, false);
    world.owners.add(state, owner);
    return owner;
}

constexpr const char* takenBack = "has been taken back by the host";

/// Why the handle no longer has an object, or null if it has one.
const char* whyClosed(const Handle& handle, const Reference* reference) noexcept {
    if (reference && reference->lease && reference->lease->control != handle.control) return "is closed";
    const Control& control = controlOf(handle);
    if ((control.flags & Control::Closed) != 0) {
        if ((control.flags & Control::Revoked) != 0) return takenBack;
        return (control.flags & Control::Child) != 0 ? "has been destroyed" : "is closed";
    }
    if (!reference || reference->loanGeneration == control.loanGeneration) return nullptr;
    return (control.flags & Control::CallbackLoans) != 0 ? "was only lent to a callback, which has returned"
                                                         : takenBack;
}

bool isBusy(const Control& control) noexcept {
    if (control.busy != 0) return true;
    return control.holders != 0 && (!BusyScope::followLinks(*control.world) || control.busy != 0);
}

constexpr const char* replaced = "refers to something that a later call on its owner has replaced";

/// Why the pointers that the object holds may dangle, or null.
const char* whyPointersAreStale(Control& control) noexcept {
    if ((control.flags & Control::MayDangle) != 0 && isDangling(control)) {
        return "uses an object that has been taken back by the host";
    }
    for (const Source& source : control.sources) {
        if (source.loanGeneration != source.control->loanGeneration) return "refers to something that was only lent";
        if (source.generation != source.control->generation) return replaced;
    }
    return nullptr;
}

/// The object's present address. Returns null and sets `fault` if the reference is no longer valid.
void* currentAddress(Reference& reference, const char*& fault) noexcept {
    if (reference.isVolatile && reference.generation != controlOf(reference).generation) {
        fault = replaced;
        return nullptr;
    }
    if (!reference.locate) return reference.address;
    markIfRemoved(reference);
    void* element = reference.locate(reference.address, reference.index);
    if (element) return static_cast<char*>(element) + reference.offset;
    fault = "refers to an element that no longer exists";
    return nullptr;
}

/// Why the requested access to a live object is forbidden, or null if it is allowed.
const char* whyAccessIsRefused(const Resolved& value, bool writable, AccessExceptions permit) noexcept {
    if (writable && value.form->readOnly) return "is read-only";
    if (!writable && !permit.allowsOverwritten && value.isOverwritten()) {
        return "is a reference to a value that has been overwritten since it was read; read it again, or copy it "
               "first to keep the old value, as a swap must";
    }
    const Control* control = value.control;
    if (!control) return nullptr;
    if ((control->flags & Control::LentToThread) != 0 && control->borrower != permit.receiver) {
        return "is being read by the object that it was given to";
    }
    const bool disturbs = (writable && !permit.allowsBusy) || (control->type && control->type->exclusive);
    const bool isInUse =
        disturbs && (isBusy(*control) || (!control->sources.empty() && isBusy(value.control->memoryOwner())));
    return isInUse ? "is in use by a call that has not returned" : nullptr;
}

}  // namespace

Resolved resolveAny(lua_State* state, int index) noexcept {
    Resolved value;
    const Value* slot = peek(state, index);
    value.form = slot ? cachedForm(*slot) : nullptr;
    if (value.form) {
        value.memory = memoryOf(*slot, static_cast<const Userdata*>(slot->object)->userValueCount);
    } else {
        value.form = formOf(state, index);
        if (!value.form) return value;
        value.memory = lua_touserdata(state, index);
    }
    if (value.form->storage == Storage::Bare) {
        value.object = value.memory;
    } else if (value.form->storage == Storage::Alias) {
        value.object = static_cast<AliasData*>(value.memory)->address;
    } else {
        const auto& handle = *static_cast<Handle*>(value.memory);
        Reference* reference = value.reference();
        value.fault = whyClosed(handle, reference);
        if (value.fault) return value;
        value.control = &controlOf(handle);
        value.fault = whyPointersAreStale(*value.control);
        if (value.fault) return value;
        value.object = reference ? currentAddress(*reference, value.fault) : handle.address;
    }
    return value;
}

void* accessObject(const Resolved& value, TypeId id, bool writable, AccessExceptions permit, Why* why) noexcept {
    if (!value.form) return nullptr;
    void* object = value.as(id);
    const char* fault = object ? whyAccessIsRefused(value, writable, permit) : value.fault;
    if (!fault) return object;
    refuse(why, "this %s %s", value.form->type->path, fault);
    return nullptr;
}

void* toObject(lua_State* state, int index, TypeId id, bool writable, Why* why) noexcept {
    const Resolved value = resolve(state, index);
    // Nothing restricts the use of a bare value.
    if (value.form && value.form->storage == Storage::Bare) return value.as(id);
    return accessObject(value, id, writable, {}, why);
}

void pushOwnerOfReference(lua_State* state, int index) noexcept {
    if (lua_getiuservalue(state, index, 1) == LUA_TNIL) return;
    lua_getiuservalue(state, -1, 1);
    quick::removeSecond(state);
}

Handle& pushEmptyOwner(lua_State* state, World& world, TypeId id) {
    protect(state, 0, 1, [&](lua_State* inner) { createOwner(inner, world, id); });
    return *static_cast<Handle*>(quick::toUserdata(state, -1));
}

void openOwner(Handle& owner, void* object, Control& control) noexcept {
    owner.address = object;
    owner.control = &control;
    control.owner = control.lastOwner = &owner;
    control.ownerPosition = static_cast<Owner&>(owner).position;
}

void pushOwned(lua_State* state, TypeId id, void* object, void (*destroy)(void*)) {
    try {
        World& world = World::of(state);
        Handle& handle = pushEmptyOwner(state, world, id);
        openOwner(handle, object, *Control::create(world, &world.classOf(id), object, destroy));
    } catch (...) {
        destroy(object);
        throw;
    }
}

void pushMovedObject(lua_State* state, TypeId id, void* source, void* (*move)(void*), void (*destroy)(void*)) {
    World& world = World::of(state);
    const Class& type = world.classOf(id);
    Owner& owner = createOwner(state, world, id);
    std::unique_ptr<void, void (*)(void*)> object(move(source), destroy);
    Control& control = *Control::create(world, &type, object.get(), destroy);
    openOwner(owner, object.release(), control);
}

void pushBare(lua_State* state, TypeId id, const void* bytes, std::size_t size, int nestedCount) {
    std::memcpy(lua_newuserdatauv(state, size, nestedCount), bytes, size);
    setForm(state, id, Storage::Bare, false);
}

void close(Handle& handle) noexcept {
    Control& control = controlOf(handle);
    if (&control == &closedControl) return;
    handle.isClosing = handle.calls != 0;
    if (handle.isClosing) return;
    handle.control = &closedControl;
    if (control.owner == &handle) control.owner = nullptr;
    if (control.lease == &handle) {
        control.lease = nullptr;
        control.referencedClasses = 0;
    }
    control.release();
}

void closeReference(Reference& reference) noexcept {
    if (reference.control == &closedControl) return;
    // A reference to a static object is shared by all scripts, so no script may close it.
    if (!reference.lease && (reference.control->flags & Control::CallbackLoans) == 0) return;
    reference.isClosing = reference.calls != 0;
    if (reference.isClosing) return;
    reference.control = &closedControl;
    if (reference.lease && --reference.lease->references == 0) close(*reference.lease);
}

int closeHandle(lua_State* state) {
    const Form* form = formOf(state, 1);
    if (!form) return 0;
    auto& handle = *static_cast<Handle*>(quick::toUserdata(state, 1));
    form->storage == Storage::Reference ? closeReference(static_cast<Reference&>(handle)) : close(handle);
    return 0;
}

int finalizeOwner(lua_State* state) {
    World* world = World::find(state);
    const Form* form = world ? formOf(state, 1) : nullptr;
    if (!form || form->storage != Storage::Owner) return 0;
    auto& owner = *static_cast<Owner*>(quick::toUserdata(state, 1));
    world->owners.remove(owner);
    close(owner);
    return 0;
}

int isSameObject(lua_State* state) {
    const Resolved left = resolve(state, 1);
    const Resolved right = resolve(state, 2);
    const bool same = left.object && right.object &&
                      (left.as(right.form->id) == right.object || right.as(left.form->id) == left.object);
    lua_pushboolean(state, static_cast<int>(same));
    return 1;
}

}  // namespace lua_glue::detail
