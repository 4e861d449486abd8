#include "objects/Handles.hpp"

#include <cstring>
#include <utility>

namespace lua_glue::detail {
namespace {

void* follow(const Reference& reference, const char*& fault) noexcept {
    if (reference.isVolatile && reference.generation != controlOf(reference).generation) {
        fault = "refers to something that a later call on its owner has replaced";
        return nullptr;
    }
    if (!reference.locate) return reference.address;
    void* element = reference.locate(reference.address, reference.index);
    if (element) return static_cast<char*>(element) + reference.offset;
    fault = "refers to an element that no longer exists";
    return nullptr;
}

const char* conflictOver(const Resolved& value, bool writable, Permit permit) noexcept {
    if (writable && value.form->readOnly) return "is read-only";
    const Control* control = value.control;
    if (!control) return nullptr;
    if ((control->flags & Control::Lent) != 0 && control->borrower != permit.receiver) {
        return "is being read by the object that it was given to";
    }
    const bool disturbs = (writable && !permit.reentrant) || (control->type && control->type->exclusive);
    return control->busy != 0 && disturbs ? "is in use by a call that has not returned" : nullptr;
}

}  // namespace

Resolved resolve(lua_State* state, int index) noexcept {
    Resolved value;
    value.form = formOf(state, index);
    if (!value.form) return value;
    value.block = lua_touserdata(state, index);
    if (value.form->storage == Storage::Bare) {
        value.object = value.block;
    } else if (value.form->storage == Storage::Alias) {
        value.object = *static_cast<void**>(value.block);
    } else if (const auto& handle = *static_cast<Handle*>(value.block); handle.control->flags & Control::Closed) {
        const bool scoped = (handle.control->flags & Control::Scoped) != 0;
        value.fault = scoped ? "was only lent to a callback, which has returned" : "is closed";
    } else {
        value.control = &controlOf(handle);
        value.object = value.reference() ? follow(*value.reference(), value.fault) : handle.address;
    }
    return value;
}

void* admit(const Resolved& value, TypeId id, bool writable, Permit permit, Why* why) noexcept {
    if (!value.form) return nullptr;
    void* object = value.as(id);
    const char* fault = object ? conflictOver(value, writable, permit) : value.fault;
    if (!fault) return object;
    refuse(why, "this %s %s", value.form->type->path, fault);
    return nullptr;
}

void* toObject(lua_State* state, int index, TypeId id, bool writable, Why* why) noexcept {
    return admit(resolve(state, index), id, writable, {}, why);
}

void pushRoot(lua_State* state, int index) noexcept {
    const Form* form = formOf(state, index);
    if (form && form->storage == Storage::Reference) {
        lua_getiuservalue(state, index, 1);
    } else {
        lua_pushvalue(state, index);
    }
}

void makeReference(lua_State* state, TypeId id, bool readOnly, const Reference& reference) {
    Control& control = controlOf(reference);
    ++control.uses;  // Before allocating: a finalizer may close every other handle.
    if (reference.isVolatile) control.flags |= Control::Volatile;
    try {
        protect(state, 1, 1, [&](lua_State* inner) {
            new (lua_newuserdatauv(inner, sizeof(Reference), 1)) Reference(reference);
            lua_pushvalue(inner, 1);
            lua_setiuservalue(inner, -2, 1);
            pushMetatable(inner, id, Storage::Reference, readOnly);
            lua_setmetatable(inner, -2);
        });
    } catch (...) {
        control.release();
        throw;
    }
}

void makeAlias(lua_State* state, TypeId id, bool readOnly, void* address) {
    *static_cast<void**>(lua_newuserdatauv(state, sizeof(void*), 1)) = address;
    lua_insert(state, -2);
    lua_setiuservalue(state, -2, 1);
    pushMetatable(state, id, Storage::Alias, readOnly);
    lua_setmetatable(state, -2);
}

Handle& pushEmptyOwner(lua_State* state, World& world, TypeId id) {
    protect(state, 0, 1, [&](lua_State* inner) {
        world.collectIfDue(inner);
        new (lua_newuserdatauv(inner, sizeof(Handle), 1)) Handle{nullptr, &closedControl};
        pushMetatable(inner, id, Storage::Owner, false);
        lua_setmetatable(inner, -2);
    });
    return *static_cast<Handle*>(lua_touserdata(state, -1));
}

void pushOwned(lua_State* state, TypeId id, void* object, void (*destroy)(void*)) {
    try {
        World& world = World::of(state);
        Handle& handle = pushEmptyOwner(state, world, id);
        handle = {object, Control::create(world, &world.classOf(id), object, destroy)};
    } catch (...) {
        destroy(object);
        throw;
    }
}

void pushBare(lua_State* state, TypeId id, const void* bytes, std::size_t size, int nestedCount) {
    std::memcpy(lua_newuserdatauv(state, size, nestedCount), bytes, size);
    pushMetatable(state, id, Storage::Bare, false);
    lua_setmetatable(state, -2);
}

void close(Handle& handle) noexcept {
    Control& control = controlOf(handle);
    // A constant is shared by every script, so only the closing state may end it.
    if (&control == &closedControl || &control == control.world->statics) return;
    handle.isClosing = handle.calls != 0;
    if (handle.isClosing) return;
    handle.control = &closedControl;
    control.release();
}

int closeHandle(lua_State* state) {
    if (formOf(state, 1)) close(*static_cast<Handle*>(lua_touserdata(state, 1)));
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
