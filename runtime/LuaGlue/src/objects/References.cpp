#include "objects/References.hpp"

#include "objects/Overwrites.hpp"

#include <initializer_list>
#include <utility>

namespace lua_glue::detail {
namespace {

/// The registry key of the identity cache, a table with weak values. It holds owners and leases by the address of their
/// memory, and references and aliases by a hash of their target. All keys are integers, which Lua looks up much faster
/// than light userdata.
constexpr lua_Integer identityCacheKey = -0x4c7561476c7565;
RegistryKey leaseMetatableKey;

/// The extra bytes that the collector is charged for each cache entry. A dead entry takes up space until the table is
/// resized, which would otherwise delay Lua's next collection.
constexpr std::size_t entryCharge = 64;

/// The hash is negative, so it cannot collide with a key that is an address.
lua_Integer hashOf(std::initializer_list<std::uint64_t> parts) noexcept {
    std::uint64_t hash = 0;
    for (const std::uint64_t part : parts) {
        hash = (hash ^ part) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32U;
    }
    return static_cast<lua_Integer>(hash | (std::uint64_t{1} << 63U));
}

lua_Integer keyOf(const void* block) noexcept { return static_cast<lua_Integer>(numberOf(block) >> 3U); }

void pushCachedAt(lua_State* state, const void* block) noexcept {
    lua_rawgeti(state, LUA_REGISTRYINDEX, identityCacheKey);
    lua_rawgeti(state, -1, keyOf(block));
    lua_remove(state, -2);
}

lua_Integer keyOf(const Reference& reference, TypeId id, bool readOnly) noexcept {
    return hashOf({numberOf(reference.control), numberOf(reference.address),
                   static_cast<std::uint64_t>(reference.index), static_cast<std::uint64_t>(reference.offset),
                   id + (readOnly ? 1 : 0) + (reference.isVolatile ? 2 : 0)});
}

lua_Integer keyOf(const AliasData& alias, TypeId id, bool readOnly) noexcept {
    return hashOf({numberOf(alias.address), id + (readOnly ? 1 : 0)});
}

bool isSame(const Reference& known, const Reference& wanted) noexcept {
    return known.control == wanted.control && (!known.lease || known.lease->control == wanted.control) &&
           !known.isClosing && known.address == wanted.address && known.locate == wanted.locate &&
           known.index == wanted.index && known.offset == wanted.offset &&
           known.loanGeneration == wanted.loanGeneration && known.isVolatile == wanted.isVolatile &&
           known.generation == wanted.generation;
}

bool isSame(const AliasData& known, const AliasData& wanted) noexcept { return known.address == wanted.address; }

/// Pushes the identity cache and its entry for `wanted`. Returns the entry's memory if it is a usable userdata for
/// `wanted`, and otherwise null.
template <class Block>
Block* lookUp(lua_State* state, const Block& wanted, TypeId id, bool readOnly) noexcept {
    constexpr Storage storage = std::is_same_v<Block, Reference> ? Storage::Reference : Storage::Alias;
    lua_rawgeti(state, LUA_REGISTRYINDEX, identityCacheKey);
    const Form* form = lua_rawgeti(state, -1, keyOf(wanted, id, readOnly)) == LUA_TNIL ? nullptr : formOf(state, -1);
    if (!form || form->id != id || form->storage != storage || form->readOnly != readOnly) return nullptr;
    auto* known = static_cast<Block*>(lua_touserdata(state, -1));
    if (!isSame(*known, wanted)) return nullptr;
    if constexpr (storage == Storage::Reference) markIfRemoved(*known);
    return known->isOverwritten ? nullptr : known;
}

/// If the cache has a userdata for `wanted`, replaces the top of the stack with it and returns true.
template <class Block>
bool reuseCached(lua_State* state, const Block& wanted, TypeId id, bool readOnly) noexcept {
    if (wanted.isOverwritten) return false;
    const bool isKnown = lookUp(state, wanted, id, readOnly) != nullptr;
    if (isKnown) lua_copy(state, -1, -3);
    lua_pop(state, 2);
    return isKnown;
}

template <class Block>
bool* overwrittenFlagOf(lua_State* state, const Block& wanted, TypeId id) noexcept {
    Block* known = lookUp(state, wanted, id, false);
    lua_pop(state, 2);
    return known ? &known->isOverwritten : nullptr;
}

/// Caches the userdata on top of the stack under `key`. May raise a Lua error, and may run finalizers.
void addToCache(lua_State* state, World& world, lua_Integer key) {
    lua_rawgeti(state, LUA_REGISTRYINDEX, identityCacheKey);
    lua_pushvalue(state, -2);
    lua_rawseti(state, -2, key);
    lua_pop(state, 1);
    world.chargeCollector(state, entryCharge);
}

int finalizeLease(lua_State* state) {
    if (World::find(state)) close(*static_cast<Lease*>(lua_touserdata(state, 1)));
    return 0;
}

/// Pushes the lease of `control`, creating it if necessary, and makes it keep the owner at index 1 alive. No finalizer
/// can run between opening the lease and returning. May raise a Lua error.
Lease& pushLease(lua_State* state, Control& control) {
    pushCachedAt(state, control.lease);
    if (lua_isnil(state, -1) || control.lease->isClosing) {
        lua_pop(state, 1);
        Lease& lease = *new (lua_newuserdatauv(state, sizeof(Lease), 1)) Lease{{nullptr, &closedControl}};
        lua_rawgetp(state, LUA_REGISTRYINDEX, &leaseMetatableKey);
        lua_setmetatable(state, -2);
        cacheByAddress(state);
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

/// Whether the userdata on top of the stack already represents the object of class `id` at `address`, with enough
/// access.
bool standsFor(lua_State* state, TypeId id, bool readOnly, const void* address) noexcept {
    const Resolved value = resolve(state, -1);
    if (value.as(id) != address || (value.form->readOnly && !readOnly)) return false;
    return !value.control || (value.control->flags & Control::Const) == 0;
}

}  // namespace

void prepareReferences(lua_State* state) {
    pushNewTable(state, "v");
    lua_rawseti(state, LUA_REGISTRYINDEX, identityCacheKey);
    pushRegistryTable(state, &leaseMetatableKey);
    lua_pushcfunction(state, finalizeLease);
    lua_setfield(state, -2, "__gc");
    lua_pop(state, 1);
}

void cacheByAddress(lua_State* state) {
    lua_rawgeti(state, LUA_REGISTRYINDEX, identityCacheKey);
    lua_pushvalue(state, -2);
    lua_rawseti(state, -2, keyOf(lua_touserdata(state, -1)));
    lua_pop(state, 1);
}

void pushOpenOwner(lua_State* state, const Control& control) noexcept {
    control.owner ? pushCachedAt(state, control.owner) : lua_pushnil(state);
}

void pushLastOwner(lua_State* state, const Control& control) noexcept {
    pushCachedAt(state, control.lastOwner);
    // Lua may have freed the owner, and reused its address for another userdata.
    const Form* form = formOf(state, -1);
    const auto* owner = static_cast<const Handle*>(lua_touserdata(state, -1));
    if (form && form->storage == Storage::Owner && owner->address == control.object) return;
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
    if (!parent.control) return overwrittenFlagOf(state, AliasData{address}, id);
    return overwrittenFlagOf(state, referenceInto(parent, address), id);
}

void makeReference(lua_State* state, TypeId id, bool readOnly, Reference reference) {
    Control& control = controlOf(reference);
    if (control.parent && !readOnly) control.flags &= ~Control::Const;
    if (!reference.locate && !reference.isVolatile) {
        if (control.owner && lua_touserdata(state, -1) != control.owner) {
            pushOpenOwner(state, control);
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
    reference.loanGeneration = control.loanGeneration;

    if (reuseCached(state, reference, id, readOnly)) return;

    const Use use(&control);
    protect(state, 1, 1, [&](lua_State* inner) {
        void* block = lua_newuserdatauv(inner, sizeof(Reference), 1);
        pushMetatable(inner, id, Storage::Reference, readOnly);
        if (&control != control.world->statics && (control.flags & Control::CallbackLoans) == 0) {
            reference.lease = &pushLease(inner, control);
            ++reference.lease->references;
            lua_setiuservalue(inner, 2, 1);
        }
        new (block) Reference(reference);
        lua_setmetatable(inner, 2);
        if (!reference.isOverwritten) addToCache(inner, *control.world, keyOf(reference, id, readOnly));
    });
}

void endNativeReferences(lua_State* state, World& world, const void* start, std::size_t size) noexcept {
    if (!std::exchange(world.mayHaveNativeReferences, false)) return;
    lua_rawgeti(state, LUA_REGISTRYINDEX, identityCacheKey);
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
    const AliasData alias{address, resolve(state, -1).isOverwritten()};
    if (standsFor(state, id, readOnly, address) || reuseCached(state, alias, id, readOnly)) return;
    protect(state, 1, 1, [&](lua_State* inner) {
        makeUncachedAlias(inner, id, readOnly, address);
        *static_cast<AliasData*>(lua_touserdata(inner, -1)) = alias;
        if (!alias.isOverwritten) addToCache(inner, World::of(inner), keyOf(alias, id, readOnly));
    });
}

void makeUncachedAlias(lua_State* state, TypeId id, bool readOnly, void* address) {
    new (lua_newuserdatauv(state, sizeof(AliasData), 1)) AliasData{address};
    lua_insert(state, -2);
    lua_setiuservalue(state, -2, 1);
    pushMetatable(state, id, Storage::Alias, readOnly);
    lua_setmetatable(state, -2);
}

}  // namespace lua_glue::detail
