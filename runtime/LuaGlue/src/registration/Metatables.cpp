// The metamethods that look up members of registered classes. The order is the class's table, its fields, its bases,
// and last the `__index` or `__newindex` that the host bound.

#include <LuaGlue/FieldAccess.hpp>

#include "host/Operation.hpp"
#include "objects/ClassTables.hpp"
#include "objects/Fields.hpp"
#include "objects/Forms.hpp"
#include "registration/Overloads.hpp"
#include "registration/RegisteredClass.hpp"

namespace lua_glue::host {
namespace {

// The upvalues of a class table's metamethods.
constexpr int staticsUpvalue = lua_upvalueindex(1);
constexpr int parentsUpvalue = lua_upvalueindex(2);

// The upvalues of an object's metamethods. The first two are the same as `setAnyField` expects.
constexpr int tableUpvalue = lua_upvalueindex(1);
constexpr int classUpvalue = lua_upvalueindex(2);
constexpr int fallbackUpvalue = lua_upvalueindex(3);

/// Whether a derived class inherits the key at index `key`. Constructors and copy functions are not inherited, because
/// they would silently slice the object.
bool isInherited(lua_State* state, int key) {
    if (lua_type(state, key) != LUA_TSTRING) return true;
    const std::string_view name = TextCodec::read(state, key);
    return name != "new" && name != "copy" && name != "deepcopy" && name != "__copy" && name != "__deepcopy";
}

/// If the key at index 2 names a static property, pushes its getter (`which` is 1) or its setter (2), and returns true.
bool pushAccessor(lua_State* state, int which) {
    lua_pushvalue(state, 2);
    if (lua_rawget(state, staticsUpvalue) == LUA_TNIL) return false;
    lua_rawgeti(state, -1, which);
    return true;
}

/// `getField` for a container that was registered by hand, whose view calls both accessors through `dispatch`.
int getContainer(lua_State* state, const Field& field, int receivers) {
    resolveClasses(state, *OverloadSet::of(field.get));
    if (field.set) resolveClasses(state, *OverloadSet::of(field.set));
    lua_settop(state, receivers);
    return detail::getField(state, field, receivers);
}

int indexClass(lua_State* state) {
    if (pushAccessor(state, 1)) {
        if (lua_rawgeti(state, -2, 3) != LUA_TNIL && detail::World::find(state)) {
            return getContainer(state, *static_cast<const Field*>(lua_touserdata(state, -1)), 0);
        }
        lua_pop(state, 1);
        lua_call(state, 0, 1);
        return 1;
    }
    for (lua_Integer i = 1; lua_rawgeti(state, parentsUpvalue, i) != LUA_TNIL; ++i) {
        lua_pushvalue(state, 2);
        if (lua_gettable(state, -2) != LUA_TNIL) return isInherited(state, 2) ? 1 : 0;
        lua_pop(state, 2);
    }
    return 0;
}

int assignInClass(lua_State* state) {
    luaL_checktype(state, 1, LUA_TTABLE);
    if (!pushAccessor(state, 2)) {
        lua_settop(state, 3);
        lua_rawset(state, 1);
        return 0;
    }
    if (lua_isnil(state, -1)) return luaL_error(state, "%s is read-only", lua_tostring(state, 2));
    lua_pushvalue(state, 3);
    lua_call(state, 1, 0);
    return 0;
}

/// The class of the running metamethod. Raises an error if the closing state has freed its descriptors, which can
/// happen to a late finalizer.
const detail::Class& runningClass(lua_State* state) {
    if (!detail::formOf(state, 1)) luaL_error(state, "the Lua state is closing");
    return *static_cast<const detail::Class*>(lua_touserdata(state, classUpvalue));
}

int callFallback(lua_State* state, int arguments, int results) {
    lua_settop(state, arguments);
    lua_pushvalue(state, fallbackUpvalue);
    lua_insert(state, 1);
    lua_call(state, arguments, results);
    return results;
}

int indexObject(lua_State* state) {
    lua_pushvalue(state, 2);
    if (lua_rawget(state, tableUpvalue) != LUA_TNIL) return 1;
    const detail::Class& type = runningClass(state);
    if (const Field* field = detail::findField(state, 2, type.fields)) {
        lua_settop(state, 1);
        OverloadSet* getter = OverloadSet::of(field->get);
        if (!getter) return detail::getField(state, *field, 1);
        return field->elements == Elements::None ? callOverloads(state, *getter) : getContainer(state, *field, 1);
    }
    if (type.getElement && lua_type(state, 2) != LUA_TSTRING) return dispatch(state, type.getElement, 2);
    lua_pushvalue(state, 2);
    if (lua_gettable(state, tableUpvalue) != LUA_TNIL || lua_isnil(state, fallbackUpvalue)) return 1;
    return callFallback(state, 2, 1);
}

int assignInObject(lua_State* state) {
    const detail::Class& type = runningClass(state);
    const Field* field = detail::findField(state, 2, type.fields);
    const bool isElement = type.getElement && lua_type(state, 2) != LUA_TSTRING;
    if (!field && !isElement && !lua_isnil(state, fallbackUpvalue)) {
        lua_pushvalue(state, 2);
        if (lua_gettable(state, tableUpvalue) == LUA_TNIL) return callFallback(state, 3, 0);
        return luaL_error(state, "%s.%s belongs to the class, so one object cannot have its own", type.path,
                          luaL_tolstring(state, 2, nullptr));
    }
    if (OverloadSet* setter = field && field->set ? OverloadSet::of(field->set) : nullptr) {
        if (field->direct == Direct::Computed) {
            lua_remove(state, 2);
            return callOverloads(state, *setter);
        }
        resolveClasses(state, *setter);
        resolveClasses(state, *OverloadSet::of(field->get));
    }
    return detail::setAnyField(state);
}

/// Sets the metamethod `event` in the metatable on top of the stack. The class's table is at index 1, and the host's
/// metamethods are at index 2.
void setObjectAccess(lua_State* state, const RegisteredClass& type, const char* event, lua_CFunction function) {
    lua_pushvalue(state, 1);
    lua_pushlightuserdata(state, const_cast<detail::Class*>(static_cast<const detail::Class*>(&type)));
    const bool hasFallback = lua_getfield(state, 2, event) != LUA_TNIL;
    if (function == indexObject && !hasFallback && type.fields.size == 0 && !type.getElement) {
        lua_pop(state, 2);  // The class's table itself can be `__index`, which saves a call for each method lookup.
    } else {
        lua_pushcclosure(state, function, 3);
    }
    lua_setfield(state, -2, event);
}

}  // namespace

void setClassMetatable(const RegisteredClass& type) {
    perform(type.table, [&](Operation& operation) {
        operation.reserve();
        for (const Table* table : {&type.table, &type.statics, &type.parentTables}) operation.push(*table);
        operation.protect(3, 0, [&](lua_State* inner) {
            lua_createtable(inner, 0, 2);
            for (const auto& [event, function] :
                 {std::pair("__index", &indexClass), std::pair("__newindex", &assignInClass)}) {
                lua_pushvalue(inner, 2);
                lua_pushvalue(inner, 3);
                lua_pushcclosure(inner, function, 2);
                lua_setfield(inner, -2, event);
            }
            lua_setmetatable(inner, 1);
            lua_settop(inner, 1);
            detail::explainCalls(inner, type);
        });
    });
}

void updateMetatables(const RegisteredClass& type) {
    using detail::Storage;
    perform(type.table, [&](Operation& operation) {
        operation.reserve();
        operation.push(type.table);
        operation.push(type.metamethods);
        operation.protect(2, 0, [&](lua_State* inner) {
            for (const auto& [storage, readOnly] :
                 {std::pair(Storage::Owner, false), std::pair(Storage::Reference, false),
                  std::pair(Storage::Reference, true)}) {
                detail::pushMetatable(inner, type.id, storage, readOnly);
                for (lua_pushnil(inner); lua_next(inner, 2) != 0;) {
                    const std::string_view event = TextCodec::read(inner, -2);
                    event == "__index" || event == "__newindex" ? lua_pop(inner, 1)
                                                                : lua_setfield(inner, 3, lua_tostring(inner, -2));
                }
                setObjectAccess(inner, type, "__index", indexObject);
                setObjectAccess(inner, type, "__newindex", assignInObject);
                lua_pop(inner, 1);
            }
        });
    });
}

}  // namespace lua_glue::host
