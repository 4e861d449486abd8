#include "objects/Fields.hpp"

#include <LuaGlue/FieldAccess.hpp>

#include "objects/ContainerViews.hpp"
#include "objects/Inheritance.hpp"
#include "objects/Overwrites.hpp"
#include "objects/References.hpp"

#include <algorithm>

// Both metamethods have the class's table as upvalue 1 and its Class as upvalue 2.

namespace lua_glue::detail {
namespace {

bool isElementKey(lua_State* state, const Class& type) {
    if (!type.getElement) return false;
    const Value* key = peek(state, 2);
    if (key && (key->tag == Tag::Integer || key->tag == Tag::ShortString)) return key->tag == Tag::Integer;
    return lua_type(state, 2) != LUA_TSTRING;
}

/// Runs the function for `object[key]`. Its first overload wins whenever the arguments match it exactly, so a simple
/// one with an integer key has a fast path.
int getElement(lua_State* state, const Overload& first) {
    const bool hasFastPath = quick::isEnabled() && (first.flags & Overload::Simple) != 0 && first.count == 2 &&
                             first.parameters[0].kind == Kind::Object && first.parameters[1].kind == Kind::Integer &&
                             !first.parameters[1].wraps;
    return hasFastPath ? exactInline<Kind::Object, Kind::Integer>(state, &first, first) : dispatch(state, &first, 2);
}

/// The fast path for finding the key in the class's table. Returns false if it pushes nothing.
bool pushOwnMethod(lua_State* state) noexcept {
    const Value* key = peek(state, 2);
    if (!key || key->tag != Tag::ShortString || upvaluesOf(state)->tag != Tag::Table) return false;
    const auto& methods = *static_cast<const Table*>(firstUpvalue(state));
    const Node* method = methods.find(*static_cast<const ShortString*>(key->object));
    if (!method || isNil(method->tag)) return false;
    pushCopy(state, *method);
    return true;
}

const Class& upvalueClass(lua_State* state) {
    if (quick::isEnabled()) return *static_cast<const Class*>(upvaluesOf(state)[1].object);
    return *static_cast<const Class*>(lua_touserdata(state, lua_upvalueindex(2)));
}

/// Runs `setter` on `count` arguments, the last of which is the new value. If that is a bound class, calls `getter` on
/// the other arguments to find the destination, and marks the references to it as overwritten.
LUAGLUE_NOINLINE int assign(lua_State* state, const Overload* setter, const Overload* getter, int count) {
    const Parameter& value = setter->parameters[count - 1];
    if (value.nullable || (value.kind != Kind::Value && value.kind != Kind::Object)) {
        return dispatch(state, setter, count);
    }
    dispatch(state, setter, count);
    const Control* control = resolve(state, 1).control;
    const bool hasNoReferences = control && control->type && !control->lease;
    const void* source = resolve(state, count).object;
    if (hasNoReferences || dispatch(state, getter, count - 1) != 1) return 0;
    if (const Resolved destination = resolve(state, -1); destination.object && destination.object != source) {
        markOverwritten(state, destination);
    }
    return 0;
}

/// `assign` for a field, with the object at index 1 and the new value at index 2. Also marks the alias that a bare
/// object caches for the field.
LUAGLUE_NOINLINE int assignField(lua_State* state, const Field& field) {
    const void* source = lua_touserdata(state, 2);
    assign(state, field.set, field.get, 2);
    if (field.cache == 0 || formOf(state, 1)->storage != Storage::Bare) return 0;
    lua_getiuservalue(state, 1, field.cache);
    if (lua_touserdata(state, -1) != source) markOverwritten(state, resolve(state, -1));
    return 0;
}

/// Whether the field is a scalar or a value class inside a value class, so that its accessors only copy or point.
bool isDirect(const Field& field) noexcept { return field.direct != Direct::No && field.direct != Direct::Computed; }

/// The value at index 1 if it is an alias or a reference that `accessor` may use at once. Otherwise its object is null.
LUAGLUE_INLINE Resolved directReceiver(lua_State* state, const Overload& accessor) noexcept {
    const Form* form = quick::isEnabled() ? cachedForm(frameOf(state)[1]) : nullptr;
    const Parameter& parameter = accessor.parameters[0];
    if (!form || form->id != parameter.id || (parameter.writable && form->readOnly)) return {};
    void* memory = memoryOf(frameOf(state)[1]);
    if (form->storage == Storage::Alias) return {form, memory, static_cast<AliasData*>(memory)->address};
    if (form->storage != Storage::Reference) return {};
    const auto& reference = *static_cast<Reference*>(memory);
    return {form, memory, unrestrictedObject(reference), static_cast<Control*>(reference.control)};
}

/// A faster `assignField` that skips overload resolution, for a direct field of an object that is not bare. Games do
/// that in hot loops, as in `vertices[i].position = point`. The new value is at index 3. Returns false, and changes
/// nothing, unless that is an exact scalar or a bare value.
LUAGLUE_INLINE bool assignDirectly(lua_State* state, const Field& field) {
    const Resolved receiver = isDirect(field) ? directReceiver(state, *field.set) : Resolved{};
    if (!receiver.object) return false;
    const Value& value = frameOf(state)[3];
    const Parameter& parameter = field.set->parameters[1];
    Call call(state, 2, Call::Mode::Unprotected);
    call.slot(1).pointer = receiver.object;
    if (field.direct == Direct::Nested) {
        const Form* source = cachedForm(value);
        if (!source || source->storage != Storage::Bare || source->id != field.nested) return false;
        call.slot(2).pointer = memoryOf(value, parameter.nestedCount);
        markOverwritten(state, receiver, *source->type, static_cast<char*>(receiver.object) + field.offset);
    } else if (!(parameter.kind == Kind::Number && decodeExact<Kind::Number>(value, parameter, call.slot(2))) &&
               !(parameter.kind == Kind::Integer && decodeExact<Kind::Integer>(value, parameter, call.slot(2)))) {
        return false;
    }
    raisingExceptions(state, field.set->signature, [&] { return field.set->body(call); });
    return true;
}

/// The same for `getField`. Returns false if it pushes nothing.
LUAGLUE_INLINE bool getDirectly(lua_State* state, const Field& field) {
    void* object = isDirect(field) ? directReceiver(state, *field.get).object : nullptr;
    if (!object) return false;
    Call call(state, 1, Call::Mode::Unprotected);
    call.slot(1).pointer = object;
    raisingExceptions(state, field.get->signature, [&] { return field.get->body(call); });
    return true;
}

/// Marks the cached alias of a bare value's field as overwritten, on the fast path. Returns false if the assignment
/// needs the general `assignField`.
LUAGLUE_INLINE bool markCachedAlias(const Value* frame, const Field& field) noexcept {
    const Form* source = cachedForm(frame[2]);
    if (!source || source->storage == Storage::Reference) return false;
    const Value& kept = static_cast<Userdata*>(frame[1].object)->userValues()[field.cache - 1].value;
    if (kept.tag != Tag::Userdata || kept.object == frame[2].object) return true;
    static_cast<AliasData*>(memoryOf(kept))->isOverwritten = true;
    return field.set->parameters[1].nestedCount == 0;
}

void setAccessor(lua_State* state, const Class& type, const char* event, lua_CFunction accessor) {
    pushClassTable(state, type.id);
    lua_pushlightuserdata(state, const_cast<Class*>(&type));
    lua_pushcclosure(state, accessor, 2);
    lua_setfield(state, -2, event);
}

}  // namespace

const Field* findField(lua_State* state, int index, List<Field> fields) noexcept {
    if (const Value* key = peek(state, index); key && key->tag == Tag::ShortString) {
        for (const Field& field : fields) {
            if (hasLetters(*static_cast<const ShortString*>(key->object), field.name)) return &field;
        }
        return nullptr;
    }
    if (lua_type(state, index) != LUA_TSTRING) return nullptr;
    std::size_t size = 0;
    const char* letters = lua_tolstring(state, index, &size);
    const auto isNamed = [name = std::string_view(letters, size)](const Field& field) { return field.name == name; };
    const Field* found = std::find_if(fields.begin(), fields.end(), isNamed);
    return found == fields.end() ? nullptr : found;
}

int getField(lua_State* state, const Field& field, int receivers) {
    const int results = dispatch(state, field.get, receivers);
    if (field.elements != Elements::None) makeView(state, field, receivers);
    return results;
}

int getAnyField(lua_State* state) {
    const Class& type = upvalueClass(state);
    if (isElementKey(state, type)) return getElement(state, *type.getElement);
    if (const Field* field = findField(state, 2, type.fields)) {
        return getDirectly(state, *field) ? 1 : getField(state, *field, 1);
    }
    if (pushOwnMethod(state)) return 1;
    lua_pushvalue(state, 2);
    if (lua_rawget(state, lua_upvalueindex(1)) != LUA_TNIL) return 1;
    if (implementedVirtuals(type).size == 0) return pushInherited(state, type);
    if (pushImplementation(state)) {
        lua_pushvalue(state, 2);
        if (lua_gettable(state, -2) != LUA_TNIL) return 1;
    }
    lua_pushvalue(state, 2);
    lua_gettable(state, lua_upvalueindex(1));
    return 1;
}

int setAnyField(lua_State* state) {
    const Class& type = upvalueClass(state);
    if (isElementKey(state, type)) {
        if (!type.setElement) return luaL_error(state, "the elements of %s are read-only", type.path);
        return assign(state, type.setElement, type.getElement, 3);
    }
    const Field* field = findField(state, 2, type.fields);
    if (!field && implementedVirtuals(type).size != 0 && pushImplementation(state)) {
        lua_insert(state, 2);
        lua_settable(state, 2);
        return 0;
    }
    if (!field) return luaL_error(state, "%s has no field '%s'", type.path, luaL_tolstring(state, 2, nullptr));
    if (!field->set) return luaL_error(state, "%s.%s is read-only", type.path, lua_tostring(state, 2));
    if (assignDirectly(state, *field)) return 0;
    quick::copy(state, 3, 2);
    return assignField(state, *field);
}

int pushNested(lua_State* state, const Field& field, void* address, Storage parent) {
    return raisingExceptions(state, field.get->signature, [&] {
        lua_pushvalue(state, 1);
        if (parent == Storage::Alias) {
            makeAlias(state, field.nested, false, address);
            return 1;
        }
        makeUncachedAlias(state, field.nested, false, address);
        lua_pushvalue(state, -1);
        lua_setiuservalue(state, 1, field.cache);
        return 1;
    });
}

int setNested(lua_State* state, const Field& field) {
    lua_copy(state, 3, 2);
    if (LUAGLUE_RARELY(!markCachedAlias(frameOf(state), field))) return assignField(state, field);
    return exactInline<Kind::Value, Kind::Value>(state, field.set, *field.set);
}

void setFieldAccess(lua_State* state, const Class& type, Storage storage, bool readOnly) {
    lua_CFunction get = getAnyField;
    lua_CFunction set = setAnyField;
    if (layoutIsKnown && type.access.getBare && !type.getElement && !readOnly &&
        (storage == Storage::Bare || storage == Storage::Alias)) {
        get = storage == Storage::Bare ? type.access.getBare : type.access.getAlias;
        set = storage == Storage::Bare ? type.access.setBare : type.access.setAlias;
    }
    setAccessor(state, type, "__newindex", set);
    if (type.fields.size != 0 || type.getElement || implementedVirtuals(type).size != 0)
        return setAccessor(state, type, "__index", get);
    pushClassTable(state, type.id);
    lua_setfield(state, -2, "__index");
}

}  // namespace lua_glue::detail
