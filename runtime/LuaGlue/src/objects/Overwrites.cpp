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

void markOverwritten(lua_State* state, const Resolved& destination) {
    const bool isAlias = destination.object && destination.form->storage == Storage::Alias;
    if (!isAlias && !(destination.object && destination.reference())) return;
    const Class& type = *destination.form->type;
    luaL_checkstack(state, LUA_MINSTACK, nullptr);
    // If `destination` came from a marked parent, it is not the cached userdata, so both are marked.
    markOverwritten(state, destination, type, destination.object);
    (isAlias ? static_cast<AliasData*>(destination.memory)->isOverwritten : destination.reference()->isOverwritten) =
        true;
    if (type.isValue) return;
    // Only value classes record the offsets of their fields. For other classes, the getters find the members.
    for (const Field& field : type.fields) {
        if (!isMember(field)) continue;
        lua_pushlstring(state, field.name.data(), field.name.size());
        lua_gettable(state, -2);
        markOverwritten(state, resolve(state, -1));
        lua_pop(state, 1);
    }
}

void markOverwritten(lua_State* state, const Resolved& parent, const Class& type, void* address) noexcept {
    if (bool* mark = findOverwrittenMark(state, parent, type.id, address)) *mark = true;
    markNestedValues(state, parent, type, address);
}

}  // namespace lua_glue::detail
