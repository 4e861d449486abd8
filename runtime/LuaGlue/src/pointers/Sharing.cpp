// The Lua side of std::shared_ptr. While native code shares an object, the registry keeps its anchor table, and so its
// callbacks, alive. Its userdata can be collected, and is created again when the object returns to Lua.

#include <LuaGlue/Finalizers.hpp>
#include <LuaGlue/Pointers.hpp>

#include "objects/Links.hpp"
#include "objects/References.hpp"
#include "objects/SharedObjects.hpp"
#include "pointers/Borrowing.hpp"

namespace lua_glue::detail {
namespace {

/// The registry key of the weak table of owner userdata, by Share::id.
RegistryKey sharedOwnersKey;

/// Runs after each collection. Erases the records of expired objects, and anchors the callbacks of exactly those that
/// native code still shares. Allocates nothing in Lua.
int sweep(lua_State* state) {
    const World* world = World::find(state);
    if (!world) return 0;
    rearmFinalizer(state);
    lua_rawgetp(state, LUA_REGISTRYINDEX, &sharedAnchorsKey);
    lua_rawgetp(state, LUA_REGISTRYINDEX, &sharedOwnersKey);
    SharedObjects::Shares gone;
    SharedObjects::Shares& shares = world->shares->shares;
    for (auto next = shares.begin(); next != shares.end(); lua_settop(state, 3)) {
        const auto entry = next++;
        const Share& share = entry->second;
        const bool isEnrolled = lua_rawgeti(state, 2, share.id) != LUA_TNIL;
        if (entry->first.expired()) {
            gone.insert(shares.extract(entry));
            lua_pushnil(state);
        } else if (lua_rawgeti(state, 3, share.id) != LUA_TUSERDATA) {
            continue;
        } else if (share.control && entry->first.use_count() == 1) {
            share.control->shared->isAnchored = false;
            // Only Lua has the object, so a callback that captures it must not keep it alive.
            lua_pushboolean(state, 0);
        } else {
            lua_getiuservalue(state, -1, 1);
        }
        if (isEnrolled) lua_rawseti(state, 2, share.id);
    }
    return 0;
}

/// Records the share's owner userdata, which is on top of the stack, and keeps its anchor table alive. May throw;
/// raises no Lua error.
void anchorShare(lua_State* state, SharedObjects& registry, const Share& share, const Control& control) {
    lua_pushvalue(state, -1);
    protect(state, 1, 0, [&](lua_State* inner) {
        pushRegistryTable(inner, &sharedAnchorsKey);
        pushRegistryTable(inner, &sharedOwnersKey, "v");
        if (const Form* form = formOf(inner, 1); form && form->storage == Storage::Owner) {
            lua_pushvalue(inner, 1);
            lua_rawseti(inner, 3, share.id);
            if (lua_rawgeti(inner, 2, share.id) == LUA_TTABLE) lua_setiuservalue(inner, 1, 1);
        }
        pushAnchorTable(inner, 1, control);
        lua_rawseti(inner, 2, share.id);
        control.shared->isAnchored = true;
        if (registry.isSwept) return;
        lua_newtable(inner);
        setFinalizer(inner, sweep);
        registry.isSwept = true;
    });
}

/// Pushes the open owner userdata of `share`, and creates it and the control block if necessary.
void pushSharedOwner(lua_State* state, World& world, Share& share, const std::shared_ptr<void>& object) {
    if (lua_rawgetp(state, LUA_REGISTRYINDEX, &sharedOwnersKey) == LUA_TTABLE) {
        lua_rawgeti(state, -1, share.id);
        lua_remove(state, -2);
        if (resolve(state, -1).control) return;
    }
    lua_pop(state, 1);
    Handle& handle = pushEmptyOwner(state, world, share.type->id);
    if (share.control) {
        if (share.control->uses == 0 || (share.control->flags & Control::Closed) != 0) {
            fail("this %s is being destroyed", share.type->path);
        }
        ++share.control->uses;
        openOwner(handle, share.object, *share.control);
    } else {
        openOwner(handle, share.object, SharedObjects::createBlock(world, share, object));
        world.shares->restoreLinks(share);
    }
}

/// Keeps the call's arguments alive while a script holds the shared object on top of the stack. This makes no link,
/// because an argument may itself hold a std::shared_ptr to the object, and that cycle could never be collected.
void keepArgumentsWhileReachable(lua_State* state) {
    const int object = lua_gettop(state);
    for (int index = referredArguments(state); index > 0; --index) {
        if (!resolve(state, index).control) continue;
        lua_pushvalue(state, object);
        pushOwnerAt(state, index);
        keepWhileReachable(state);
    }
}

bool canBeShared(const Resolved& value) noexcept {
    return value.control && (value.control->shared || value.control->destroy) && !value.isMovable();
}

}  // namespace

void pushShared(lua_State* state, const std::shared_ptr<void>& object, Sharing sharing) {
    reserveStack(state, LUA_MINSTACK);
    if (!object) return lua_pushnil(state);
    if (object.use_count() == 0) fail("a std::shared_ptr points at an object that it does not own");
    World& world = World::of(state);
    SharedObjects& registry = SharedObjects::of(world);
    const lua_Integer lastId = registry.lastId;
    Share& share = registry.entryOf(object, world.classOf(sharing.id));
    if (share.id > lastId) share.isConst = sharing.readOnly;
    pushSharedOwner(state, world, share, object);
    anchorShare(state, registry, share, *share.control);
    sharing.isSoleOwner ? keepReferredArguments(state) : keepArgumentsWhileReachable(state);

    const Resolved owner = resolve(state, -1);
    if (!owner.control) owner.reject(owner.fault);
    if (!sharing.readOnly) owner.control->flags &= ~Control::Const;
    makeReference(state, sharing.id, sharing.readOnly, {{object.get(), owner.control}});
}

Match matchShared(lua_State* state, int index, TypeId id, bool writable, Why* why) {
    // Sharing an object does not affect a call that is using it, so a busy object is accepted.
    const Resolved value = resolve(state, index);
    if (!accessObject(value, id, writable, {.allowsBusy = true}, nullptr))
        return matchClass(state, index, id, true, why);
    if (canBeShared(value)) return Match::Exact;
    return refuse(why, "this %s belongs to native code that does not share it", value.form->type->path);
}

std::shared_ptr<void> share(lua_State* state, int index, TypeId id) {
    reserveStack(state, LUA_MINSTACK);
    const Resolved value = resolve(state, index);
    void* address = value.as(id);
    if (!address || !canBeShared(value)) fail("an object changed in use");
    const std::shared_ptr<void> object = SharedObjects::sharedObjectOf(*value.control);
    SharedObjects& registry = SharedObjects::of(*value.control->world);
    pushOwnerAt(state, index);
    anchorShare(state, registry, registry.entryOf(object, *value.control->type), *value.control);
    lua_pop(state, 1);
    return {object, address};
}

}  // namespace lua_glue::detail
