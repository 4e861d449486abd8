#include "objects/Fields.hpp"

#include <LuaGlue/FieldAccess.hpp>

#include "objects/Handles.hpp"

#include <algorithm>

// Both metamethods have the class's table as upvalue 1 and its Class as upvalue 2.

namespace lua_glue::detail {
namespace {

const Field* findField(lua_State* state, const Class& type) {
    std::size_t size = 0;
    const char* letters = lua_tolstring(state, 2, &size);
    const auto isNamed = [name = std::string_view(letters, size)](const Field& field) { return field.name == name; };
    const Field* found = std::find_if(type.fields.begin(), type.fields.end(), isNamed);
    return found == type.fields.end() ? nullptr : found;
}

bool isElementKey(lua_State* state, const Class& type) { return type.getElement && lua_type(state, 2) != LUA_TSTRING; }

const Class& upvalueClass(lua_State* state) {
    return *static_cast<const Class*>(lua_touserdata(state, lua_upvalueindex(2)));
}

void setAccessor(lua_State* state, const Class& type, const char* event, lua_CFunction accessor) {
    pushClassTable(state, type.id);
    lua_pushlightuserdata(state, const_cast<Class*>(&type));
    lua_pushcclosure(state, accessor, 2);
    lua_setfield(state, -2, event);
}

}  // namespace

int getAnyField(lua_State* state) {
    const Class& type = upvalueClass(state);
    if (isElementKey(state, type)) return dispatch(state, type.getElement, 2);
    if (const Field* field = findField(state, type)) return dispatch(state, field->get, 1);
    lua_rawget(state, lua_upvalueindex(1));
    return 1;
}

int setAnyField(lua_State* state) {
    const Class& type = upvalueClass(state);
    if (isElementKey(state, type)) {
        if (!type.setElement) return luaL_error(state, "the elements of %s are read-only", type.path);
        return dispatch(state, type.setElement, 3);
    }
    const Field* field = findField(state, type);
    if (!field) return luaL_error(state, "%s has no field '%s'", type.path, luaL_tolstring(state, 2, nullptr));
    if (!field->set) return luaL_error(state, "%s.%s is read-only", type.path, lua_tostring(state, 2));
    lua_copy(state, 3, 2);
    return dispatch(state, field->set, 2);
}

int pushNested(lua_State* state, const Field& field, void* address, Storage parent) {
    return raisingExceptions(state, field.get->signature, [&] {
        lua_pushvalue(state, 1);
        makeAlias(state, field.nested, false, address);
        if (parent == Storage::Alias) return 1;
        lua_pushvalue(state, -1);
        lua_setiuservalue(state, 1, field.cache);
        return 1;
    });
}

int setNested(lua_State* state, const Field& field) {
    lua_copy(state, 3, 2);
    return exactInline<Kind::Value, Kind::Value>(state, field.set, *field.set);
}

void setFieldAccess(lua_State* state, const Class& type, Storage storage, bool readOnly) {
    lua_CFunction get = getAnyField;
    lua_CFunction set = setAnyField;
    if (layoutIsKnown && type.access.getBare && !type.getElement && !readOnly && storage != Storage::Reference) {
        get = storage == Storage::Bare ? type.access.getBare : type.access.getAlias;
        set = storage == Storage::Bare ? type.access.setBare : type.access.setAlias;
    }
    setAccessor(state, type, "__newindex", set);
    if (type.fields.size != 0 || type.getElement) return setAccessor(state, type, "__index", get);
    pushClassTable(state, type.id);
    lua_setfield(state, -2, "__index");
}

}  // namespace lua_glue::detail
