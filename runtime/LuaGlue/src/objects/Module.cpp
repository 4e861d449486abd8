#include <LuaGlue/Dispatch.hpp>
#include <LuaGlue/Lifecycle.hpp>
#include <LuaGlue/Module.hpp>

#include "objects/ClassTables.hpp"
#include "objects/CoroutineClose.hpp"
#include "objects/Fields.hpp"
#include "objects/Inheritance.hpp"
#include "objects/Ipairs.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

// This file keeps no C++ object with a destructor alive, so it may raise Lua errors. It uses raw table access
// throughout, because an existing table may have a metatable that the host set.

namespace lua_glue {
namespace detail {
namespace {

RegistryKey openedKey;

/// The size hint for a table. A full Lua table has long collision chains, and scripts index these tables at every call,
/// so they are kept half empty.
int roomFor(std::size_t entries) noexcept { return static_cast<int>(entries * 2); }

void setRaw(lua_State* state, int table, std::string_view name) {
    table = lua_absindex(state, table);
    lua_pushlstring(state, name.data(), name.size());
    lua_insert(state, -2);
    lua_rawset(state, table);
}

/// Pushes the table at the dotted `path` under the globals, and creates any missing table on the way. A new last table
/// gets room for `size` entries.
void pushTable(lua_State* state, std::string_view path, std::size_t size = 0) {
    lua_pushglobaltable(state);
    while (!path.empty()) {
        const std::string_view name = path.substr(0, path.find('.'));
        path.remove_prefix(std::min(path.size(), name.size() + 1));
        lua_pushlstring(state, name.data(), name.size());
        if (lua_rawget(state, -2) != LUA_TTABLE) {
            lua_pop(state, 1);
            lua_createtable(state, 0, path.empty() ? roomFor(size) : 0);
            lua_pushvalue(state, -1);
            setRaw(state, -3, name);
        }
        lua_remove(state, -2);
    }
}

void setMembers(lua_State* state, List<Member> members) {
    for (const Member& member : members) {
        lua_pushstring(state, member.name);
        pushMember(state, member);
        lua_rawset(state, -3);
    }
}

void makeClassTable(lua_State* state, const World& world, const Class& type) {
    std::size_t size = type.constructors.size + type.methods.size + 2;  // With the copy protocol.
    for (const Base& base : type.bases) {
        if (!world.findClass(base.id)) fail("a base of %s belongs to a module that is not open yet", type.name);
        size += world.classOf(base.id).methods.size;
    }
    pushTable(state, type.path, size);
    setClassTable(state, type.id);
    lua_pop(state, 1);
}

/// Gives each virtual function in the generated subclass's table, which is on top of the stack, a second upvalue.
/// `prepareBaseCall` uses it to tell the virtual call `object:f()` from the base call `Base.f(object)`.
void markVirtuals(lua_State* state, const Class& type) {
    for (const Virtual& method : implementedVirtuals(type)) {
        lua_pushstring(state, method.name);
        lua_rawget(state, -2);
        if (const lua_CFunction entry = lua_tocfunction(state, -1)) {
            if (!lua_getupvalue(state, -1, 1)) lua_pushnil(state);
            lua_pushboolean(state, 1);
            lua_pushcclosure(state, entry, 2);
            setRaw(state, -3, method.name);
        }
        lua_pop(state, 1);
    }
}

// Inherited methods are copied into the table, so they cost one lookup, like the class's own.
void fillClassTable(lua_State* state, const World& world, const Class& type) {
    pushClassTable(state, type.id);
    for (std::size_t i = type.bases.size; i-- > 0;) setMembers(state, world.classOf(type.bases.items[i].id).methods);
    setMembers(state, type.methods);
    setMembers(state, type.constructors);
    markVirtuals(state, type);
    addCopyProtocol(state, type);
    lua_pop(state, 1);
}

const Scope& upvalueScope(lua_State* state) {
    return *static_cast<const Scope*>(lua_touserdata(state, lua_upvalueindex(1)));
}

int getVariable(lua_State* state) {
    const Field* variable = findField(state, 2, upvalueScope(state).variables);
    return variable ? getField(state, *variable, 0) : 0;
}

int setVariable(lua_State* state) {
    const Scope& scope = upvalueScope(state);
    const Field* variable = findField(state, 2, scope.variables);
    if (!variable) variable = findField(state, 2, scope.constants);
    if (!variable) {
        lua_rawset(state, 1);
        return 0;
    }
    if (!variable->set) return luaL_error(state, "%s.%s is a constant", scope.path, lua_tostring(state, 2));
    lua_copy(state, 3, 1);
    return dispatch(state, variable->set, 1);
}

int readConstant(lua_State* state) {
    return dispatch(state, static_cast<const Field*>(lua_touserdata(state, 1))->get, 0);
}

/// The iterator that `pairs` returns for a scope: yields the table's own entries, and then the constants in upvalue 1.
int nextEntry(lua_State* state) {
    luaL_checktype(state, 1, LUA_TTABLE);
    lua_settop(state, 2);
    lua_pushvalue(state, 2);
    if (lua_rawget(state, lua_upvalueindex(1)) == LUA_TNIL) {
        lua_pushvalue(state, 2);
        if (lua_next(state, 1) != 0) return 2;
    } else {
        lua_pushvalue(state, 2);
    }
    return lua_next(state, lua_upvalueindex(1)) != 0 ? 2 : 0;
}

int listEntries(lua_State* state) {
    lua_pushvalue(state, lua_upvalueindex(1));
    lua_pushcclosure(state, nextEntry, 1);
    lua_pushvalue(state, 1);
    return 2;
}

void setScopeMetamethod(lua_State* state, const Scope& scope, const char* event, lua_CFunction function) {
    lua_pushlightuserdata(state, const_cast<Scope*>(&scope));
    lua_pushcclosure(state, function, 1);
    lua_setfield(state, -2, event);
}

// Constants live in an `__index` table so that assigning to one is an error: Lua calls `__newindex` only for absent
// keys.
void setStatics(lua_State* state, const Scope& scope) {
    lua_createtable(state, 0, 4);
    lua_createtable(state, 0, roomFor(scope.constants.size));
    for (const Field& constant : scope.constants) {
        lua_pushcfunction(state, readConstant);
        lua_pushlightuserdata(state, const_cast<Field*>(&constant));
        lua_call(state, 1, 1);
        setRaw(state, -2, constant.name);
    }
    if (scope.variables.size != 0) {
        lua_createtable(state, 0, 1);
        setScopeMetamethod(state, scope, "__index", getVariable);
        lua_setmetatable(state, -2);
    }
    lua_pushvalue(state, -1);
    lua_setfield(state, -3, "__index");
    lua_pushcclosure(state, listEntries, 1);
    lua_setfield(state, -2, "__pairs");
    setScopeMetamethod(state, scope, "__newindex", setVariable);
    lua_pushstring(state, scope.path);
    lua_setfield(state, -2, "__metatable");
    lua_setmetatable(state, -2);
}

void fillScope(lua_State* state, const Scope& scope) {
    pushTable(state, scope.path, scope.functions.size + scope.enumerators.size);
    setMembers(state, scope.functions);
    const char* name = scope.enumeratorNames;
    for (const lua_Integer value : scope.enumerators) {
        const char* end = std::strchr(name, ' ');
        lua_pushlstring(state, name, static_cast<std::size_t>(end - name));
        lua_pushinteger(state, value);
        lua_rawset(state, -3);
        name = end + 1;
    }
    if (scope.constants.size + scope.variables.size != 0) setStatics(state, scope);
    lua_pop(state, 1);
}

void setAlias(lua_State* state, const Alias& alias) {
    const std::string_view path = alias.path;
    const std::size_t dot = path.rfind('.');
    pushTable(state, path.substr(0, dot));
    pushTable(state, alias.target);
    setRaw(state, -2, path.substr(dot + 1));
    lua_pop(state, 1);
}

void fill(lua_State* state, const Module& module) {
    inspectLayout(state);
    World& world = World::open(state);
    const auto forEachClass = [&](auto step) {
        for (const Unit* unit : module.units) {
            for (const Class* type : unit->classes) step(*type);
        }
    };
    std::size_t tables = 0;
    for (const Unit* unit : module.units) tables += unit->classes.size + unit->scopes.size + unit->aliases.size;
    pushTable(state, module.table, tables);
    lua_pop(state, 1);
    forEachClass([&](const Class& type) { world.addClass(type); });
    world.units.insert(world.units.end(), module.units.begin(), module.units.end());
    forEachClass([&](const Class& type) { makeClassTable(state, world, type); });
    forEachClass([&](const Class& type) { fillClassTable(state, world, type); });
    for (const Unit* unit : module.units) {
        for (const Scope& scope : unit->scopes) fillScope(state, scope);
        for (const Alias& alias : unit->aliases) setAlias(state, alias);
    }
    forEachClass([&](const Class& type) {
        inheritAdditions(state, type);
        pushClassTable(state, type.id);
        explainCalls(state, type);
        lua_pop(state, 1);
    });
}

}  // namespace
}  // namespace detail

void openModule(lua_State* state, const Module& module) {
    luaL_checkversion(state);
    luaL_checkstack(state, LUA_MINSTACK, nullptr);
    detail::guardCoroutineClose(state);
    detail::extendIpairs(state);
    detail::pushRegistryTable(state, &detail::openedKey);
    if (lua_rawgetp(state, -1, &module) == LUA_TNIL) {
        lua_pop(state, 1);
        detail::raisingExceptions(state, module.name, [&] {
            detail::fill(state, module);
            return 0;
        });
        detail::pushTable(state, module.table);
        lua_pushvalue(state, -1);
        lua_rawsetp(state, -3, &module);
    }
    lua_remove(state, -2);
    lua_pushglobaltable(state);
    lua_pushvalue(state, -2);
    detail::setRaw(state, -2, module.table);
    lua_pop(state, 1);
}

int requireModule(lua_State* state, const Module& module, std::initializer_list<lua_CFunction> imports) {
    if (AdoptState(state) != 0) return luaL_error(state, "%s cannot initialize this Lua state", module.name);
    for (const lua_CFunction open : imports) {
        lua_pushcfunction(state, open);
        lua_call(state, 0, 0);
    }
    openModule(state, module);
    return 1;
}

bool writeStub(const Module& module, const char* utf8Path) noexcept {
    try {
        std::ofstream file(std::filesystem::path(reinterpret_cast<const char8_t*>(utf8Path)), std::ios::binary);
        for (const Unit* unit : module.units) {
            for (const char* text : unit->docstrings) file << text;
        }
        file.close();
        return !file.fail();
    } catch (const std::exception&) {
        return false;
    }
}

}  // namespace lua_glue
