#include "objects/Overwrites.hpp"

#include "objects/References.hpp"

namespace lua_glue::detail {
namespace {

void markNestedValues(lua_State* state, const Resolved& parent, const Class& type, void* address) noexcept {
    for (const Field& field : type.fields) {
        const World* world = field.direct == Direct::Nested ? World::find(state) : nullptr;
        const Class* nested = world ? world->findClass(field.nested) : nullptr;
        if (nested) markOverwritten(state, parent, *nested, static_cast<char*>(address) + field.offset);
    }
}

/// Whether the field holds a bound class by value.
bool isMember(const Field& field) noexcept {
    const Parameter* value = field.set && field.direct != Direct::Computed ? &field.set->parameters[1] : nullptr;
    return value && (value->kind == Kind::Value || value->kind == Kind::Object) && !value->nullable;
}

}  // namespace

bool* overwrittenMarkOf(lua_State* state, int index) noexcept {
    const Form* form = formOf(state, index);
    if (!form || form->readOnly) return nullptr;
    if (form->storage == Storage::Alias) return &static_cast<AliasBlock*>(lua_touserdata(state, index))->isOverwritten;
    if (form->storage != Storage::Reference) return nullptr;
    return &static_cast<Reference*>(lua_touserdata(state, index))->isOverwritten;
}

void markOverwritten(lua_State* state) {
    bool* mark = overwrittenMarkOf(state, -1);
    const Resolved value = resolve(state, -1);
    if (!mark || !value.object) return;
    *mark = true;
    const Class& type = *value.form->type;
    luaL_checkstack(state, LUA_MINSTACK, nullptr);
    if (type.isValue) return markNestedValues(state, value, type, value.object);
    // Only its getters know where the members of any other class lie.
    for (const Field& field : type.fields) {
        if (!isMember(field)) continue;
        lua_pushlstring(state, field.name.data(), field.name.size());
        lua_gettable(state, -2);
        markOverwritten(state);
        lua_pop(state, 1);
    }
}

void markOverwritten(lua_State* state, const Resolved& parent, const Class& type, void* address) noexcept {
    if (bool* mark = findOverwrittenMark(state, parent, type.id, address)) *mark = true;
    markNestedValues(state, parent, type, address);
}

}  // namespace lua_glue::detail
