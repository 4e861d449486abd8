#include "objects/References.hpp"

#include <initializer_list>
#include <utility>

namespace lua_glue::detail {
namespace {

/// A table with weak values: owners and leases by the address of their bytes, references and aliases by a hash of what
/// they stand for. Its keys and its own key are integers, which Lua finds much sooner than pointers.
constexpr lua_Integer knownKey = -0x4c7561476c7565;
RegistryKey leaseMetatableKey;

/// An entry of that table outlasts its value until the table is resized, which makes Lua wait longer for its next
/// collection. The collector is charged this much to make up for that.
constexpr std::size_t entryCharge = 64;

/// Negative, so that it cannot meet an address.
lua_Integer hashOf(std::initializer_list<std::uint64_t> parts) noexcept {
    std::uint64_t hash = 0;
    for (const std::uint64_t part : parts) {
        hash = (hash ^ part) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32U;
    }
    return static_cast<lua_Integer>(hash | (std::uint64_t{1} << 63U));
}

lua_Integer keyOf(const void* block) noexcept { return static_cast<lua_Integer>(numberOf(block) >> 3U); }

void pushKnownAt(lua_State* state, const void* block) noexcept {
    lua_rawgeti(state, LUA_REGISTRYINDEX, knownKey);
    lua_rawgeti(state, -1, keyOf(block));
    lua_remove(state, -2);
}

lua_Integer keyOf(const Reference& reference, TypeId id, bool readOnly) noexcept {
    return hashOf({numberOf(reference.control), numberOf(reference.address),
                   static_cast<std::uint64_t>(reference.index), static_cast<std::uint64_t>(reference.offset),
                   id + (readOnly ? 1 : 0) + (reference.isVolatile ? 2 : 0)});
}

lua_Integer keyOf(const AliasBlock& alias, TypeId id, bool readOnly) noexcept {
    return hashOf({numberOf(alias.address), id + (readOnly ? 1 : 0)});
}

bool isSame(const Reference& known, const Reference& wanted) noexcept {
    return known.control == wanted.control && (!known.lease || known.lease->control == wanted.control) &&
           !known.isClosing && known.address == wanted.address && known.locate == wanted.locate &&
           known.index == wanted.index && known.offset == wanted.offset && known.loan == wanted.loan &&
           known.isVolatile == wanted.isVolatile && known.generation == wanted.generation;
}

bool isSame(const AliasBlock& known, const AliasBlock& wanted) noexcept { return known.address == wanted.address; }

/// Pushes two values. Unless the result is null, the upper one is Lua's userdata for `wanted`.
template <class Block>
Block* lookUp(lua_State* state, const Block& wanted, TypeId id, bool readOnly) noexcept {
    constexpr Storage storage = std::is_same_v<Block, Reference> ? Storage::Reference : Storage::Alias;
    lua_rawgeti(state, LUA_REGISTRYINDEX, knownKey);
    const Form* form = lua_rawgeti(state, -1, keyOf(wanted, id, readOnly)) == LUA_TNIL ? nullptr : formOf(state, -1);
    if (!form || form->id != id || form->storage != storage || form->readOnly != readOnly) return nullptr;
    auto* known = static_cast<Block*>(lua_touserdata(state, -1));
    return isSame(*known, wanted) && !known->isOverwritten ? known : nullptr;
}

/// If Lua has a userdata for `wanted`, that replaces the top of the stack.
template <class Block>
bool recall(lua_State* state, const Block& wanted, TypeId id, bool readOnly) noexcept {
    if (wanted.isOverwritten) return false;
    const bool isKnown = lookUp(state, wanted, id, readOnly) != nullptr;
    if (isKnown) lua_copy(state, -1, -3);
    lua_pop(state, 2);
    return isKnown;
}

template <class Block>
bool* markOfKnown(lua_State* state, const Block& wanted, TypeId id) noexcept {
    Block* known = lookUp(state, wanted, id, false);
    lua_pop(state, 2);
    return known ? &known->isOverwritten : nullptr;
}

/// Enters the userdata on top of the stack under `key`. May raise, and may run finalizers.
void remember(lua_State* state, World& world, lua_Integer key) {
    lua_rawgeti(state, LUA_REGISTRYINDEX, knownKey);
    lua_pushvalue(state, -2);
    lua_rawseti(state, -2, key);
    lua_pop(state, 1);
    world.chargeCollector(state, entryCharge);
}

int finalizeLease(lua_State* state) {
    if (World::find(state)) close(*static_cast<Lease*>(lua_touserdata(state, 1)));
    return 0;
}

/// Pushes the lease of `control`, which keeps the root at index 1. No finalizer runs once it is open. May raise.
Lease& pushLease(lua_State* state, Control& control) {
    pushKnownAt(state, control.lease);
    if (lua_isnil(state, -1) || control.lease->isClosing) {
        lua_pop(state, 1);
        Lease& lease = *new (lua_newuserdatauv(state, sizeof(Lease), 1)) Lease{{nullptr, &closedControl}};
        lua_rawgetp(state, LUA_REGISTRYINDEX, &leaseMetatableKey);
        lua_setmetatable(state, -2);
        rememberOwner(state);
        lease.control = &control;
        control.lease = &lease;
        ++control.uses;
    }
    if (!lua_isnil(state, 1)) {
        lua_pushvalue(state, 1);
        lua_setiuservalue(state, -2, 1);
    }
    return *control.lease;
}

/// Whether the value on top of the stack can stand for the class `id` at `address`.
bool standsFor(lua_State* state, TypeId id, bool readOnly, const void* address) noexcept {
    const Resolved value = resolve(state, -1);
    if (value.as(id) != address || (value.form->readOnly && !readOnly)) return false;
    return !value.control || (value.control->flags & Control::Const) == 0;
}

}  // namespace

void prepareReferences(lua_State* state) {
    pushNewTable(state, "v");
    lua_rawseti(state, LUA_REGISTRYINDEX, knownKey);
    pushRegistryTable(state, &leaseMetatableKey);
    lua_pushcfunction(state, finalizeLease);
    lua_setfield(state, -2, "__gc");
    lua_pop(state, 1);
}

void rememberOwner(lua_State* state) {
    lua_rawgeti(state, LUA_REGISTRYINDEX, knownKey);
    lua_pushvalue(state, -2);
    lua_rawseti(state, -2, keyOf(lua_touserdata(state, -1)));
    lua_pop(state, 1);
}

void pushOwnerOf(lua_State* state, const Control& control) noexcept {
    control.owner ? pushKnownAt(state, control.owner) : lua_pushnil(state);
}

void pushRootOf(lua_State* state, const Control& control) noexcept {
    pushKnownAt(state, control.lastOwner);
    // Lua may have freed that userdata, and put another in its place.
    const Form* form = formOf(state, -1);
    const auto* root = static_cast<const Handle*>(lua_touserdata(state, -1));
    if (form && form->storage == Storage::Owner && root->address == control.object) return;
    lua_pop(state, 1);
    lua_pushnil(state);
}

Reference referenceInto(const Resolved& parent, void* address) noexcept {
    Reference reference = parent.reference() ? *parent.reference() : Reference{{nullptr, parent.control}};
    if (reference.locate) {
        reference.offset += static_cast<char*>(address) - static_cast<char*>(parent.object);
    } else {
        reference.address = address;
    }
    return reference;
}

bool* findOverwrittenMark(lua_State* state, const Resolved& parent, TypeId id, void* address) noexcept {
    if (!parent.control) return markOfKnown(state, AliasBlock{address}, id);
    return markOfKnown(state, referenceInto(parent, address), id);
}

void makeReference(lua_State* state, TypeId id, bool readOnly, Reference reference) {
    Control& control = controlOf(reference);
    if (control.parent && !readOnly) control.flags &= ~Control::Const;
    if (!reference.locate && !reference.isVolatile) {
        if (control.owner && lua_touserdata(state, -1) != control.owner) {
            pushOwnerOf(state, control);
            lua_isnil(state, -1) ? lua_pop(state, 1) : lua_replace(state, -2);
        }
        if (standsFor(state, id, readOnly, reference.address)) return;
    }
    if (reference.isVolatile) control.flags |= Control::Volatile;
    if (reference.isVolatile || (&control == control.world->statics && !readOnly))
        control.world->mayHaveNativeReferences = true;
    reference.calls = 0;
    reference.isClosing = false;
    reference.lease = nullptr;
    reference.loan = control.loan;

    if (recall(state, reference, id, readOnly)) return;

    const Use use(&control);
    protect(state, 1, 1, [&](lua_State* inner) {
        void* block = lua_newuserdatauv(inner, sizeof(Reference), 1);
        pushMetatable(inner, id, Storage::Reference, readOnly);
        if (&control != control.world->statics && (control.flags & Control::Scoped) == 0) {
            reference.lease = &pushLease(inner, control);
            ++reference.lease->references;
            lua_setiuservalue(inner, 2, 1);
        }
        new (block) Reference(reference);
        lua_setmetatable(inner, 2);
        if (!reference.isOverwritten) remember(inner, *control.world, keyOf(reference, id, readOnly));
    });
}

void endNativeReferences(lua_State* state, World& world, const void* start, std::size_t size) noexcept {
    if (!std::exchange(world.mayHaveNativeReferences, false)) return;
    lua_rawgeti(state, LUA_REGISTRYINDEX, knownKey);
    for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
        const Resolved value = resolve(state, -1);
        Reference* reference = value.reference();
        if (!reference || !value.object) continue;
        if (!reference->isVolatile && (value.control != world.statics || value.form->readOnly)) continue;
        if (!value.contains(start) && !isWithin(value.object, start, size)) {
            world.mayHaveNativeReferences = true;
        } else if (reference->isVolatile) {
            value.control->nextGeneration(nullptr);
        } else {
            reference->control = &closedControl;
        }
    }
    lua_pop(state, 1);
}

void makeAlias(lua_State* state, TypeId id, bool readOnly, void* address) {
    const AliasBlock alias{address, resolve(state, -1).isOverwritten()};
    if (standsFor(state, id, readOnly, address) || recall(state, alias, id, readOnly)) return;
    protect(state, 1, 1, [&](lua_State* inner) {
        makeKeptAlias(inner, id, readOnly, address);
        *static_cast<AliasBlock*>(lua_touserdata(inner, -1)) = alias;
        if (!alias.isOverwritten) remember(inner, World::of(inner), keyOf(alias, id, readOnly));
    });
}

void makeKeptAlias(lua_State* state, TypeId id, bool readOnly, void* address) {
    new (lua_newuserdatauv(state, sizeof(AliasBlock), 1)) AliasBlock{address};
    lua_insert(state, -2);
    lua_setiuservalue(state, -2, 1);
    pushMetatable(state, id, Storage::Alias, readOnly);
    lua_setmetatable(state, -2);
}

}  // namespace lua_glue::detail
