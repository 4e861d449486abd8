#include "objects/Overwrites.hpp"

#include "objects/References.hpp"

#include <algorithm>
#include <utility>

namespace lua_glue::detail {
namespace {

struct Removal {
    std::uint64_t number;  ///< The control block's `removals` afterwards.
    std::size_t remaining;
};

/// The removals from one container, as a note on it. A removal replaces earlier ones that left no fewer elements, so
/// both members increase along the list.
using Removals = std::vector<Removal>;
RegistryKey removalsKind;
/// The kind of the empty note on a container that `watchElements` watches.
RegistryKey watchedKind;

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

void recordRemoval(Control& control, const void* address, std::size_t remaining) {
    std::shared_ptr<void>& note = control.noteOn(address, &removalsKind);
    if (!note) note = std::make_shared<Removals>();
    Removals& removals = *static_cast<Removals*>(note.get());
    while (!removals.empty() && removals.back().remaining >= remaining) removals.pop_back();
    removals.push_back({++control.removals, remaining});
}

void watchElements(Control& control, const void* address) {
    control.noteOn(address, &watchedKind);
    control.memoryOwner().hasWatchedElements = true;
    control.memoryOwner().flags |= Control::Volatile;
}

void recordPossibleRemovals(const Resolved& changed) {
    // By index, because recording a removal may add a note.
    for (std::size_t i = 0; changed.control && i < changed.control->notes.size(); ++i) {
        const Note& note = changed.control->notes[i];
        if (note.kind == &watchedKind && changed.contains(note.object)) recordRemoval(*changed.control, note.object, 0);
    }
}

void markIfRemovedSinceLastCheck(Reference& element) noexcept {
    const Control& control = controlOf(element);
    const std::uint64_t checked = std::exchange(element.removals, control.removals);
    for (const Note& note : control.notes) {
        if (note.kind != &removalsKind || note.object != element.address || !note.value) continue;
        const Removals& removals = *static_cast<const Removals*>(note.value.get());
        const auto deepest = std::partition_point(removals.begin(), removals.end(),
                                                  [&](const Removal& removal) { return removal.number <= checked; });
        if (deepest != removals.end() && std::cmp_greater_equal(element.index, deepest->remaining)) {
            element.isOverwritten = true;
        }
    }
}

}  // namespace lua_glue::detail
