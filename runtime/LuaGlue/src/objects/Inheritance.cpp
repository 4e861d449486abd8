#include "objects/Inheritance.hpp"

#include <algorithm>

namespace lua_glue::detail {
namespace {

RegistryKey implementationsKey;

bool isConstructor(const Class& type, std::string_view name) {
    return std::any_of(type.constructors.begin(), type.constructors.end(),
                       [name](const Member& constructor) { return constructor.name == name; });
}

/// The `__index` of a class's function table. Upvalue 1 is the Class, and upvalue 2 is the previous `__index`, which is
/// tried first.
int indexBases(lua_State* state) {
    if (!lua_isnil(state, lua_upvalueindex(2))) {
        lua_pushvalue(state, lua_upvalueindex(2));
        lua_pushvalue(state, 1);
        lua_pushvalue(state, 2);
        lua_call(state, 2, 1);
        if (!lua_isnil(state, -1)) return 1;
    }
    return pushInherited(state, *static_cast<const Class*>(lua_touserdata(state, lua_upvalueindex(1))));
}

}  // namespace

void addDerivedClass(World& world, const Class& type) {
    for (const Base& base : type.bases) {
        if (!base.downcast) continue;
        auto& derived = world.derivedClasses[base.id];
        // Sorting by the number of bases puts each class before its own bases.
        const auto isShallower = [&](const auto& other) { return other.first->bases.size < type.bases.size; };
        derived.emplace(std::find_if(derived.begin(), derived.end(), isShallower), &type, &base);
    }
}

TypedObject findMostDerived(lua_State* state, TypeId id, void* object) noexcept {
    const World* world = lua_checkstack(state, 1) != 0 ? World::find(state) : nullptr;
    if (!world) return {id, object};
    const auto derived = world->derivedClasses.find(id);
    if (derived == world->derivedClasses.end()) return {id, object};
    for (const auto& [type, base] : derived->second) {
        // If the object has this base twice, dynamic_cast may cross to the other copy, so the result is cast back to
        // check.
        void* whole = base->downcast(object);
        if (whole && base->cast(whole) == object) return {type->id, whole, base->destroy};
    }
    return {id, object};
}

void inheritAdditions(lua_State* state, const Class& type) {
    if (type.bases.size == 0) return;
    const int top = lua_gettop(state);
    pushClassTable(state, type.id);
    // A class with constants keeps them in an `__index` table, so the bases are chained behind that table.
    if (luaL_getmetafield(state, -1, "__index") == LUA_TFUNCTION) return lua_settop(state, top);
    if (lua_getmetatable(state, -1) == 0) {
        lua_createtable(state, 0, 1);
        lua_pushvalue(state, -1);
        lua_setmetatable(state, -3);
    }
    lua_pushlightuserdata(state, const_cast<Class*>(&type));
    lua_getfield(state, -2, "__index");
    lua_pushcclosure(state, indexBases, 2);
    lua_setfield(state, -2, "__index");
    lua_settop(state, top);
}

int pushInherited(lua_State* state, const Class& type) {
    const World* world = lua_type(state, 2) == LUA_TSTRING ? World::find(state) : nullptr;
    for (const Base& base : type.bases) {
        if (!world) break;
        pushClassTable(state, base.id);
        lua_pushvalue(state, 2);
        const bool isFunction = lua_rawget(state, -2) == LUA_TFUNCTION;
        if (isFunction && !isConstructor(*world->findClass(base.id), lua_tostring(state, 2))) return 1;
        lua_pop(state, 2);
    }
    lua_pushnil(state);
    return 1;
}

void setImplementation(lua_State* state, const void* object) {
    pushRegistryTable(state, &implementationsKey, "v");
    lua_insert(state, -2);
    lua_rawsetp(state, -2, object);
    lua_pop(state, 1);
}

bool pushImplementation(lua_State* state) {
    const Resolved value = resolve(state, 1);
    if (!value.object) return false;
    pushRegistryTable(state, &implementationsKey, "v");
    const bool isTable = lua_rawgetp(state, -1, value.object) == LUA_TTABLE;
    lua_remove(state, -2);
    if (!isTable) lua_pop(state, 1);
    return isTable;
}

}  // namespace lua_glue::detail
