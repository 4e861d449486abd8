#include "objects/Forms.hpp"

#include "objects/Describe.hpp"
#include "objects/Fields.hpp"
#include "objects/Handles.hpp"

namespace lua_glue::detail {

Form formCache[formCacheSize];

namespace {

RegistryKey formKey;
RegistryKey metatablesKey;
RegistryKey classTablesKey;

/// How many tables to allocate in search of one whose address maps to a vacant entry of the form cache.
constexpr int allocationAttempts = 8;

/// The registry key of a metatable. It is negative, so it cannot collide with the references of luaL_ref.
lua_Integer registryKey(TypeId id, Storage storage, bool readOnly) noexcept {
    const TypeId form = (static_cast<TypeId>(storage) << 1U) | (readOnly ? 1U : 0U);
    return static_cast<lua_Integer>((id << 3U) | form | (TypeId{1} << 63U));
}

void pushCacheableTable(lua_State* state) {
    const int base = lua_gettop(state);
    for (int attempt = 0; attempt < allocationAttempts; ++attempt) {
        lua_createtable(state, 0, 8);  // Rejected tables stay on the stack, so the next gets another address.
        if (!formCacheEntry(lua_topointer(state, -1)).metatable.load(std::memory_order_relaxed)) break;
    }
    lua_copy(state, -1, base + 1);
    lua_settop(state, base + 1);
}

void describeForm(Form& form, const Class& type, Storage storage, bool readOnly) noexcept {
    form.id = type.id;
    form.type = &type;
    form.storage = storage;
    form.readOnly = readOnly;
}

void setOperators(lua_State* state, const Class& type) {
    for (const Member& member : type.operators) {
        pushMember(state, member);
        lua_setfield(state, -2, member.name);
    }
}

void fillMetatable(lua_State* state, const World& world, const Class& type, Storage storage, bool readOnly) {
    lua_pushstring(state, type.path);
    lua_pushvalue(state, -1);
    lua_setfield(state, -3, "__name");
    // `__metatable` hides the metatable from scripts, so metamethods can trust their first argument.
    lua_setfield(state, -2, "__metatable");
    setFieldAccess(state, type, storage, readOnly);
    if (storage == Storage::Owner || storage == Storage::Reference) {
        lua_pushcfunction(state, closeHandle);
        lua_setfield(state, -2, "__close");
    }
    if (storage == Storage::Owner) {
        lua_pushcfunction(state, finalizeOwner);
        lua_setfield(state, -2, "__gc");
    }
    if (storage != Storage::Bare) {
        lua_pushcfunction(state, isSameObject);
        lua_setfield(state, -2, "__eq");
    }
    if (type.isValue) {
        pushToString(state, type);
        lua_setfield(state, -2, "__tostring");
    }
    setAllOperators(state, world, type);
    describeForm(*new (lua_newuserdatauv(state, sizeof(Form), 0)) Form, type, storage, readOnly);
    lua_rawsetp(state, -2, &formKey);
}

/// The entry of `World::recentForms` for a form, or null if fast paths are disabled or the state is closing.
LUAGLUE_INLINE const Form** recentForm(lua_State* state, TypeId id, Storage storage, bool readOnly) noexcept {
    World* world = quick::isEnabled() ? World::find(state) : nullptr;
    if (!world) return nullptr;
    return &world->recentForms[static_cast<lua_Unsigned>(registryKey(id, storage, readOnly)) %
                               world->recentForms.size()];
}

}  // namespace

void setAllOperators(lua_State* state, const World& world, const Class& type) {
    for (std::size_t i = type.bases.size; i-- > 0;) setOperators(state, world.classOf(type.bases.items[i].id));
    setOperators(state, type);
}

const Form* formThroughApi(lua_State* state, int index) noexcept {
    if (lua_type(state, index) != LUA_TUSERDATA || lua_getmetatable(state, index) == 0) return nullptr;
    const void* metatable = lua_topointer(state, -1);
    const Form* form = &formCacheEntry(metatable);
    if (form->metatable.load(std::memory_order_relaxed) == metatable) {
        lua_pop(state, 1);
        return form;
    }
    lua_rawgetp(state, -1, &formKey);
    form = static_cast<const Form*>(lua_touserdata(state, -1));
    lua_pop(state, 2);
    return form;
}

void pushMetatable(lua_State* state, TypeId id, Storage storage, bool readOnly) {
    const lua_Integer key = registryKey(id, storage, readOnly);
    if (lua_rawgeti(state, LUA_REGISTRYINDEX, key) == LUA_TTABLE) return;
    lua_pop(state, 1);
    luaL_checkstack(state, allocationAttempts + LUA_MINSTACK, nullptr);
    World& world = World::of(state);
    const Class& type = world.classOf(id);

    // The metatable is kept until the state closes, so no other table can reuse an address that is in the cache.
    pushCacheableTable(state);
    pushRegistryTable(state, &metatablesKey);
    lua_pushvalue(state, -2);
    lua_rawseti(state, -2, static_cast<lua_Integer>(lua_rawlen(state, -2)) + 1);
    lua_pop(state, 1);

    // The metatable is registered before it is filled, because the closures of its operators look it up.
    lua_pushvalue(state, -1);
    lua_rawseti(state, LUA_REGISTRYINDEX, key);
    lua_pushvalue(state, -1);
    try {
        protect(state, 1, 0, [&](lua_State* inner) { fillMetatable(inner, world, type, storage, readOnly); });
    } catch (...) {
        lua_pushnil(state);
        lua_rawseti(state, LUA_REGISTRYINDEX, key);
        throw;
    }

    const void* metatable = lua_topointer(state, -1);
    Form& entry = formCacheEntry(metatable);
    world.formCacheEntries.push_back(&entry);
    if (const void* vacant = nullptr; entry.metatable.compare_exchange_strong(vacant, metatable)) {
        describeForm(entry, type, storage, readOnly);
    } else {
        world.formCacheEntries.pop_back();
    }
}

void setForm(lua_State* state, TypeId id, Storage storage, bool readOnly) {
    const Form** recent = recentForm(state, id, storage, readOnly);
    const Form* form = recent ? *recent : nullptr;
    if (LUAGLUE_RARELY(!form || form->id != id || form->storage != storage || form->readOnly != readOnly)) {
        pushMetatable(state, id, storage, readOnly);
        lua_setmetatable(state, -2);
        if (recent) *recent = cachedForm(threadOf(state).top[-1]);
        return;
    }
    const void* metatable = form->metatable.load(std::memory_order_relaxed);
    if (storage == Storage::Owner) {
        pushCollectable(state, Tag::Table, metatable);
        lua_setmetatable(state, -2);
    } else {
        // As in `adoptUpvalueMetatable`, there is no `__gc`, and no write barrier is needed.
        static_cast<Userdata*>(threadOf(state).top[-1].object)->metatable = const_cast<void*>(metatable);
    }
}

void pushClassTable(lua_State* state, TypeId id) {
    pushRegistryTable(state, &classTablesKey);
    lua_rawgeti(state, -1, static_cast<lua_Integer>(id));
    lua_remove(state, -2);
}

void setClassTable(lua_State* state, TypeId id) {
    pushRegistryTable(state, &classTablesKey);
    lua_pushvalue(state, -2);
    lua_rawseti(state, -2, static_cast<lua_Integer>(id));
    lua_pop(state, 1);
}

void pushMember(lua_State* state, const Member& member) {
    if (member.result != 0) pushMetatable(state, member.result, Storage::Bare, false);
    lua_pushcclosure(state, member.entry, member.result != 0 ? 1 : 0);
}

void forgetForms(lua_State* state, World& world) noexcept {
    for (Form* entry : world.formCacheEntries) entry->metatable.store(nullptr, std::memory_order_release);
    if (lua_rawgetp(state, LUA_REGISTRYINDEX, &metatablesKey) == LUA_TTABLE) {
        for (lua_Integer i = 1; lua_rawgeti(state, -1, i) == LUA_TTABLE; ++i) {
            lua_pushnil(state);
            lua_rawsetp(state, -2, &formKey);
            lua_pop(state, 1);
        }
        lua_pop(state, 1);
    }
    lua_pop(state, 1);
}

}  // namespace lua_glue::detail
