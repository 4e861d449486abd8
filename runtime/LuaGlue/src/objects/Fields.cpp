#include "objects/Fields.hpp"

#include <LuaGlue/Bindings.hpp>

#include "objects/Handles.hpp"

// Both metamethods have the class's table as upvalue 1. Those that are not a class's own have its Class as upvalue 2.

namespace lua_glue::detail {
namespace {

// Names are short and mostly differ in length or first letter, so this beats hashing and memcmp.
LUAGLUE_INLINE const Field* findField(const Class& type, const char* key, std::size_t size) noexcept {
    for (const Field& field : type.fields) {
        if (field.name.size() != size || field.name[0] != key[0]) continue;
        std::size_t same = 1;
        while (same < size && field.name[same] == key[same]) ++same;
        if (same == size) return &field;
    }
    return nullptr;
}

const Field* findField(lua_State* state, const Class& type) {
    std::size_t size = 0;
    const char* key = lua_tolstring(state, 2, &size);
    return findField(type, key, size);
}

LUAGLUE_INLINE const Field* findField(const Class& type, const Value& shortString) noexcept {
    const auto& key = *static_cast<const ShortString*>(shortString.object);
    return findField(type, &key.firstLetter, key.size);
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

LUAGLUE_NOINLINE int getAnyField(lua_State* state) {
    const Class& type = upvalueClass(state);
    if (isElementKey(state, type)) return dispatch(state, type.getElement, 2);
    const Field* field = findField(state, type);
    return field ? dispatch(state, field->get, 1) : getMethod(state);
}

LUAGLUE_NOINLINE int setAnyField(lua_State* state) {
    const Class& type = upvalueClass(state);
    if (!isElementKey(state, type)) return runSetter(state, type, findField(state, type));
    if (!type.setElement) return luaL_error(state, "the elements of %s are read-only", type.path);
    return dispatch(state, type.setElement, 3);
}

/// Pushes an alias of a member, which a bare parent keeps for the next time.
LUAGLUE_NOINLINE int pushNested(lua_State* state, const Field& field, void* address, Storage parent) {
    try {
        lua_pushvalue(state, 1);
        makeAlias(state, field.nested, false, address);
        if (parent == Storage::Alias) return 1;
        lua_pushvalue(state, -1);
        lua_setiuservalue(state, 1, field.cache);
        return 1;
    } catch (...) {
        pushException(state, field.get->signature);
    }
    return lua_error(state);
}

template <Storage storage>
LUAGLUE_INLINE void* addressOf(const Value& self, const Field& field) noexcept {
    void* object = storage == Storage::Alias ? *static_cast<void**>(blockOf(self))
                                             : blockOf(self, static_cast<const Userdata*>(self.object)->userValueCount);
    return static_cast<char*>(object) + field.offset;
}

template <Storage storage>
LUAGLUE_INLINE int getDirect(lua_State* state, const Class& type) {
    const Value* frame = frameOf(state);
    if (LUAGLUE_RARELY(frame[2].tag != Tag::ShortString)) return getAnyField(state);
    const Field* field = findField(type, frame[2]);
    if (!field) {
        const Node* method = static_cast<const Table*>(firstUpvalue(state))
                                 ->firstGuess(*static_cast<const ShortString*>(frame[2].object));
        if (!method || (method->tag != Tag::LightFunction && method->tag != Tag::Closure)) return getMethod(state);
        pushCopy(state, *method);
        return 1;
    }
    void* address = addressOf<storage>(frame[1], *field);
    if (field->direct == Direct::Float) [[likely]] {
        pushFloat(state, *static_cast<float*>(address));
    } else if (field->direct == Direct::Nested) {
        if (storage == Storage::Alias) return pushNested(state, *field, address, storage);
        const Value& kept = static_cast<Userdata*>(frame[1].object)->userValues()[field->cache - 1].value;
        if (kept.tag != Tag::Userdata) return pushNested(state, *field, address, storage);
        pushCopy(state, kept);
    } else if (field->direct == Direct::Int32) {
        pushInteger(state, *static_cast<std::int32_t*>(address));
    } else if (field->direct == Direct::UInt32) {
        pushInteger(state, *static_cast<std::uint32_t*>(address));
    } else if (field->direct == Direct::UInt8) {
        pushInteger(state, *static_cast<std::uint8_t*>(address));
    } else if (field->direct == Direct::Boolean) {
        pushBoolean(state, *static_cast<bool*>(address));
    } else {
        return dispatch(state, field->get, 1);
    }
    return 1;
}

template <Kind kind, class T>
LUAGLUE_INLINE bool store(const Value& value, void* address) noexcept {
    Slot slot{};
    if (!decodeExact<kind>(value, parameter<T>, slot)) return false;
    *static_cast<T*>(address) = kind == Kind::Number ? static_cast<T>(slot.number) : static_cast<T>(slot.integer);
    return true;
}

LUAGLUE_INLINE bool storeDirect(const Value& value, Direct direct, void* address) noexcept {
    if (direct == Direct::Float) [[likely]] {
        return store<Kind::Number, float>(value, address);
    }
    switch (direct) {
        case Direct::Int32:
            return store<Kind::Integer, std::int32_t>(value, address);
        case Direct::UInt32:
            return store<Kind::Integer, std::uint32_t>(value, address);
        case Direct::UInt8:
            return store<Kind::Integer, std::uint8_t>(value, address);
        case Direct::Boolean:
            return store<Kind::Boolean, bool>(value, address);
        default:
            return false;
    }
}

/// A setter whose arguments are two values, such as `vertex.position = point`.
LUAGLUE_NOINLINE int setNested(lua_State* state, const Field& field) {
    lua_copy(state, 3, 2);
    return exactInline<Kind::Value, Kind::Value>(state, field.set, 0);
}

template <Storage storage>
LUAGLUE_INLINE int setDirect(lua_State* state, const Class& type) {
    const Value* frame = frameOf(state);
    const Field* field = frame[2].tag == Tag::ShortString ? findField(type, frame[2]) : nullptr;
    if (!field) return setAnyField(state);
    if (storeDirect(frame[3], field->direct, addressOf<storage>(frame[1], *field))) return 0;
    return field->direct == Direct::Nested ? setNested(state, *field) : runSetter(state, type, field);
}

void setAccessor(lua_State* state, const Class& type, const char* event, lua_CFunction accessor) {
    pushClassTable(state, type.id);
    lua_pushlightuserdata(state, const_cast<Class*>(&type));
    lua_pushcclosure(state, accessor, 2);
    lua_setfield(state, -2, event);
}

}  // namespace

int getBareField(lua_State* state, const Class& type) { return getDirect<Storage::Bare>(state, type); }
int setBareField(lua_State* state, const Class& type) { return setDirect<Storage::Bare>(state, type); }
int getAliasField(lua_State* state, const Class& type) { return getDirect<Storage::Alias>(state, type); }
int setAliasField(lua_State* state, const Class& type) { return setDirect<Storage::Alias>(state, type); }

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
