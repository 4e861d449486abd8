#include "objects/References.hpp"

#include "objects/Overwrites.hpp"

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
lua_Integer hashOf(std::uint64_t type, const void* address, std::uint64_t rest = 0, lua_Integer addend = 0) noexcept {
    std::uint64_t hash =
        type * 0xd6e8feb86659fd93U + numberOf(address) * 0x9e3779b97f4a7c15U + rest * 0xc2b2ae3d27d4eb4fU;
    hash ^= hash >> 32U;
    return static_cast<lua_Integer>((hash + static_cast<std::uint64_t>(addend)) | (std::uint64_t{1} << 63U));
}

lua_Integer keyOf(const void* block) noexcept { return static_cast<lua_Integer>(numberOf(block) >> 3U); }

/// Pushes the identity cache's entry for `key`.
LUAGLUE_INLINE void pushEntry(lua_State* state, lua_Integer key) noexcept {
    const World* world = quick::isEnabled() ? World::find(state) : nullptr;
    if (LUAGLUE_RARELY(!world || world->identities->arraySize != 0)) {
        lua_rawgeti(state, LUA_REGISTRYINDEX, identityCacheKey);
        lua_rawgeti(state, -1, key);
        return lua_remove(state, -2);
    }
    const Node* node = world->identities->find(key);
    node && node->tag == Tag::Userdata ? pushCopy(state, *node) : pushCollectable(state, Tag::Nil, nullptr);
}

/// Makes the userdata on top of the stack the identity cache's entry for `key`. May raise a Lua error.
void setEntry(lua_State* state, lua_Integer key) {
    if (const World* world = quick::isEnabled() ? World::find(state) : nullptr) {
        pushCollectable(state, Tag::Table, world->identities);
    } else {
        lua_rawgeti(state, LUA_REGISTRYINDEX, identityCacheKey);
    }
    quick::pushValue(state, -2);
    lua_rawseti(state, -2, key);
    quick::pop(state);
}

void pushCachedAt(lua_State* state, const void* block) noexcept { pushEntry(state, keyOf(block)); }

/// Neighbouring elements get neighbouring keys, which Lua stores side by side and without collisions.
lua_Integer keyOf(const Reference& reference, TypeId id, bool readOnly) noexcept {
    const std::uint64_t place =
        numberOf(reference.control) + static_cast<std::uint64_t>(reference.offset) * 0xff51afd7ed558ccdU;
    return hashOf(id + (readOnly ? 1 : 0) + (reference.isVolatile ? 2 : 0), reference.address, place, reference.index);
}

lua_Integer keyOf(const AliasData& alias, TypeId id, bool readOnly) noexcept {
    return hashOf(id + (readOnly ? 1 : 0), alias.address);
}

bool isSame(const Reference& known, const Reference& wanted) noexcept {
    return known.control == wanted.control && (!known.lease || known.lease->control == wanted.control) &&
           !known.isClosing && known.address == wanted.address && known.locate == wanted.locate &&
           known.index == wanted.index && known.offset == wanted.offset &&
           known.loanGeneration == controlOf(wanted).loanGeneration && known.isVolatile == wanted.isVolatile &&
           known.generation == wanted.generation;
}

bool isSame(const AliasData& known, const AliasData& wanted) noexcept { return known.address == wanted.address; }

/// Pushes the identity cache's entry for `wanted`. Returns the entry's memory if it is a usable userdata for
/// `wanted`, and otherwise null.
template <class Block>
LUAGLUE_INLINE Block* lookUp(lua_State* state, const Block& wanted, TypeId id, bool readOnly) noexcept {
    constexpr Storage storage = std::is_same_v<Block, Reference> ? Storage::Reference : Storage::Alias;
    pushEntry(state, keyOf(wanted, id, readOnly));
    const Form* form = formOf(state, -1);
    if (!form || form->id != id || form->storage != storage || form->readOnly != readOnly) return nullptr;
    auto* known = static_cast<Block*>(quick::toUserdata(state, -1));
    if (!isSame(*known, wanted)) return nullptr;
    if constexpr (storage == Storage::Reference) markIfRemoved(*known);
    return known->isOverwritten ? nullptr : known;
}

/// If the cache has a userdata for `wanted`, replaces the top of the stack with it and returns true.
template <class Block>
bool reuseCached(lua_State* state, const Block& wanted, TypeId id, bool readOnly) noexcept {
    if (wanted.isOverwritten) return false;
    const bool isKnown = lookUp(state, wanted, id, readOnly) != nullptr;
    isKnown ? quick::removeSecond(state) : quick::pop(state);
    return isKnown;
}

template <class Block>
bool* overwrittenFlagOf(lua_State* state, const Block& wanted, TypeId id) noexcept {
    Block* known = lookUp(state, wanted, id, false);
    quick::pop(state);
    return known ? &known->isOverwritten : nullptr;
}

/// Caches the userdata on top of the stack under `key`. May raise a Lua error, and may run finalizers.
void addToCache(lua_State* state, World& world, lua_Integer key) {
    setEntry(state, key);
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
    if (quick::isNil(state, -1) || control.lease->isClosing) {
        lua_pop(state, 1);
        Lease& lease = *new (lua_newuserdatauv(state, sizeof(Lease), 1)) Lease{{nullptr, &closedControl}};
        lua_rawgetp(state, LUA_REGISTRYINDEX, &leaseMetatableKey);
        lua_setmetatable(state, -2);
        cacheByAddress(state);
        lease.control = &control;
        control.lease = &lease;
        ++control.uses;
    }
    if (!quick::isNil(state, 1)) {
        quick::pushValue(state, 1);
        lua_setiuservalue(state, -2, 1);
    }
    return *control.lease;
}

/// Whether `value` already represents the object of class `id` at `address`, with enough
/// access.
bool standsFor(const Resolved& value, TypeId id, bool readOnly, const void* address) noexcept {
    if (value.as(id) != address || (value.form->readOnly && !readOnly)) return false;
    return !value.control || (value.control->flags & Control::Const) == 0;
}

}  // namespace

const Table* prepareReferences(lua_State* state) {
    pushNewTable(state, "v");
    const auto* identities = static_cast<const Table*>(lua_topointer(state, -1));
    lua_rawseti(state, LUA_REGISTRYINDEX, identityCacheKey);
    pushRegistryTable(state, &leaseMetatableKey);
    lua_pushcfunction(state, finalizeLease);
    lua_setfield(state, -2, "__gc");
    lua_pop(state, 1);
    return identities;
}

void cacheByAddress(lua_State* state) { setEntry(state, keyOf(quick::toUserdata(state, -1))); }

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
    if (!parent.reference()) return {{address, parent.control}};
    Reference reference = *parent.reference();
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

void makeReference(lua_State* state, TypeId id, bool readOnly, const Reference& reference) {
    Control& control = controlOf(reference);
    if (control.parent && !readOnly) control.flags &= ~Control::Const;
    if (!reference.locate && !reference.isVolatile) {
        if (control.owner && quick::toUserdata(state, -1) != control.owner) {
            pushOpenOwner(state, control);
            quick::isNil(state, -1) ? quick::pop(state) : quick::removeSecond(state);
        }
        if (standsFor(resolve(state, -1), id, readOnly, reference.address)) return;
    }
    if (reference.isVolatile) control.flags |= Control::Volatile;
    if (reference.isVolatile || (&control == control.world->statics && !readOnly))
        control.world->mayHaveNativeReferences = true;
    if (reuseCached(state, reference, id, readOnly)) return;

    const Use use(&control);
    const std::uint64_t loanGeneration = control.loanGeneration;  // A finalizer may end the loan meanwhile.
    protect(state, 1, 1, [&](lua_State* inner) {
        Reference& made = *new (lua_newuserdatauv(inner, sizeof(Reference), 1)) Reference(reference);
        made.calls = 0;
        made.isClosing = false;
        made.lease = nullptr;
        made.loanGeneration = loanGeneration;
        pushMetatable(inner, id, Storage::Reference, readOnly);
        if (&control != control.world->statics && (control.flags & Control::CallbackLoans) == 0) {
            made.lease = &pushLease(inner, control);
            ++made.lease->references;
            lua_setiuservalue(inner, 2, 1);
        }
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
    const Resolved parent = resolve(state, -1);
    const AliasData alias{address, parent.isOverwritten()};
    if (standsFor(parent, id, readOnly, address) || reuseCached(state, alias, id, readOnly)) return;
    protect(state, 1, 1, [&](lua_State* inner) {
        makeUncachedAlias(inner, id, readOnly, address);
        *static_cast<AliasData*>(quick::toUserdata(inner, -1)) = alias;
        if (!alias.isOverwritten) addToCache(inner, World::of(inner), keyOf(alias, id, readOnly));
    });
}

void makeUncachedAlias(lua_State* state, TypeId id, bool readOnly, void* address) {
    new (lua_newuserdatauv(state, sizeof(AliasData), 1)) AliasData{address};
    quick::insertBelow(state, 1);
    lua_setiuservalue(state, -2, 1);
    pushMetatable(state, id, Storage::Alias, readOnly);
    lua_setmetatable(state, -2);
}

}  // namespace lua_glue::detail
