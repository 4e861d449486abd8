#include "objects/Fields.hpp"

#include <LuaGlue/Bindings.hpp>

#include "objects/Handles.hpp"

// Both metamethods have the class's table as upvalue 1. Those that are not a class's own have its Class as upvalue 2.

namespace lua_glue::detail {
namespace {

// Names are short and mostly differ in length or first letter, so this beats hashing and memcmp.
LUAGLUE_INLINE const Field* findField(lua_State* state, const Class& type) {
    std::size_t size = 0;
    const char* key = lua_tolstring(state, 2, &size);
    for (const Field& field : type.fields) {
        if (field.name.size() != size || field.name[0] != key[0]) continue;
        std::size_t same = 1;
        while (same < size && field.name[same] == key[same]) ++same;
        if (same == size) return &field;
    }
    return nullptr;
}

int getMethod(lua_State* state) {
    lua_rawget(state, lua_upvalueindex(1));
    return 1;
}

LUAGLUE_NOINLINE int runSetter(lua_State* state, const Class& type, const Field* field) {
    if (!field) return luaL_error(state, "%s has no field '%s'", type.path, luaL_tolstring(state, 2, nullptr));
    if (!field->set) return luaL_error(state, "%s.%s is read-only", type.path, lua_tostring(state, 2));
    lua_copy(state, 3, 2);
    return dispatch(state, field->set, 2);
}

bool isElementKey(lua_State* state, const Class& type) { return type.getElement && lua_type(state, 2) != LUA_TSTRING; }

const Class& upvalueClass(lua_State* state) {
    return *static_cast<const Class*>(lua_touserdata(state, lua_upvalueindex(2)));
}

int getAnyField(lua_State* state) {
    const Class& type = upvalueClass(state);
    if (isElementKey(state, type)) return dispatch(state, type.getElement, 2);
    const Field* field = findField(state, type);
    return field ? dispatch(state, field->get, 1) : getMethod(state);
}

int setAnyField(lua_State* state) {
    const Class& type = upvalueClass(state);
    if (!isElementKey(state, type)) return runSetter(state, type, findField(state, type));
    if (!type.setElement) return luaL_error(state, "the elements of %s are read-only", type.path);
    return dispatch(state, type.setElement, 3);
}

LUAGLUE_NOINLINE int pushNested(lua_State* state, const Field& field, void* address) {
    try {
        lua_pushvalue(state, 1);
        makeAlias(state, field.nested, false, address);
        return 1;
    } catch (...) {
        pushException(state, field.get->signature);
    }
    return lua_error(state);
}

LUAGLUE_INLINE int getDirect(lua_State* state, const Class& type, void* object, bool caches) {
    const Field* field = findField(state, type);
    if (!field) return getMethod(state);
    void* address = static_cast<char*>(object) + field->offset;
    if (field->direct == Direct::Float) [[likely]] {
        lua_pushnumber(state, *static_cast<float*>(address));
        return 1;
    }
    switch (field->direct) {
        case Direct::Int32:
            lua_pushinteger(state, *static_cast<std::int32_t*>(address));
            return 1;
        case Direct::UInt32:
            lua_pushinteger(state, *static_cast<std::uint32_t*>(address));
            return 1;
        case Direct::UInt8:
            lua_pushinteger(state, *static_cast<std::uint8_t*>(address));
            return 1;
        case Direct::Boolean:
            lua_pushboolean(state, static_cast<int>(*static_cast<bool*>(address)));
            return 1;
        case Direct::Nested:
            if (!caches) return pushNested(state, *field, address);
            if (lua_getiuservalue(state, 1, field->cache) == LUA_TUSERDATA) return 1;
            pushNested(state, *field, address);
            lua_pushvalue(state, -1);
            lua_setiuservalue(state, 1, field->cache);
            return 1;
        default:
            return dispatch(state, field->get, 1);
    }
}

template <Kind kind, class T>
LUAGLUE_INLINE bool store(lua_State* state, void* address) noexcept {
    Slot slot{};
    if (!decodeExact<kind>(state, 3, parameter<T>, slot)) return false;
    *static_cast<T*>(address) = kind == Kind::Number ? static_cast<T>(slot.number) : static_cast<T>(slot.integer);
    return true;
}

LUAGLUE_INLINE bool storeDirect(lua_State* state, const Field& field, void* object) noexcept {
    void* address = static_cast<char*>(object) + field.offset;
    if (field.direct == Direct::Float) [[likely]] {
        return store<Kind::Number, float>(state, address);
    }
    switch (field.direct) {
        case Direct::Int32:
            return store<Kind::Integer, std::int32_t>(state, address);
        case Direct::UInt32:
            return store<Kind::Integer, std::uint32_t>(state, address);
        case Direct::UInt8:
            return store<Kind::Integer, std::uint8_t>(state, address);
        case Direct::Boolean:
            return store<Kind::Boolean, bool>(state, address);
        default:
            return false;
    }
}

LUAGLUE_INLINE int setDirect(lua_State* state, const Class& type, void* object) {
    const Field* field = findField(state, type);
    return field && storeDirect(state, *field, object) ? 0 : runSetter(state, type, field);
}

void* aliased(lua_State* state) { return *static_cast<void**>(lua_touserdata(state, 1)); }

void setAccessor(lua_State* state, const Class& type, const char* event, lua_CFunction accessor) {
    pushClassTable(state, type.id);
    lua_pushlightuserdata(state, const_cast<Class*>(&type));
    lua_pushcclosure(state, accessor, 2);
    lua_setfield(state, -2, event);
}

}  // namespace

int getBareField(lua_State* state, const Class& type) { return getDirect(state, type, lua_touserdata(state, 1), true); }
int setBareField(lua_State* state, const Class& type) { return setDirect(state, type, lua_touserdata(state, 1)); }
int getAliasField(lua_State* state, const Class& type) { return getDirect(state, type, aliased(state), false); }
int setAliasField(lua_State* state, const Class& type) { return setDirect(state, type, aliased(state)); }

void setFieldAccess(lua_State* state, const Class& type, Storage storage, bool readOnly) {
    lua_CFunction get = getAnyField;
    lua_CFunction set = setAnyField;
    if (type.access.getBare && !type.getElement && !readOnly && storage != Storage::Reference) {
        get = storage == Storage::Bare ? type.access.getBare : type.access.getAlias;
        set = storage == Storage::Bare ? type.access.setBare : type.access.setAlias;
    }
    setAccessor(state, type, "__newindex", set);
    if (type.fields.size != 0 || type.getElement) return setAccessor(state, type, "__index", get);
    pushClassTable(state, type.id);
    lua_setfield(state, -2, "__index");
}

}  // namespace lua_glue::detail
