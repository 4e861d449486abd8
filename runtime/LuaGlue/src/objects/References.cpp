#include "objects/References.hpp"

#include "objects/Overwrites.hpp"

#include <utility>

namespace lua_glue::detail {
namespace {

/// The registry key of the identity cache, a table with weak values. It holds leases by the address of their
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

/// The bit of a class in `Control::referencedClasses`.
std::uint64_t classBit(TypeId id) noexcept { return std::uint64_t{1} << (id % 64); }

lua_Integer keyOf(const void* block) noexcept { return static_cast<lua_Integer>(numberOf(block) >> 3U); }

/// Pushes the identity cache. `world` is null if the state is closing.
LUAGLUE_INLINE void pushIdentities(lua_State* state, const World* world) noexcept {
    if (world && quick::isEnabled()) return pushCollectable(state, Tag::Table, world->identities);
    lua_rawgeti(state, LUA_REGISTRYINDEX, identityCacheKey);
}

/// The hash entry for `key` in the identity cache, if it holds a userdata. Fast paths must be enabled, and the key
/// must be negative, which rules out the array part.
LUAGLUE_INLINE const Node* findIdentity(const World& world, lua_Integer key) noexcept {
    const Node* node = world.identities->find(key);
    return node && node->tag == Tag::Userdata ? node : nullptr;
}

/// Pushes the identity cache's entry for `key`.
void pushEntry(lua_State* state, const World* world, lua_Integer key) noexcept {
    pushIdentities(state, world);
    lua_rawgeti(state, -1, key);
    quick::removeSecond(state);
}

/// Makes the userdata on top of the stack the identity cache's entry for `key`. May raise a Lua error.
LUAGLUE_INLINE void setEntry(lua_State* state, const World& world, lua_Integer key) {
    pushIdentities(state, &world);
    quick::pushValue(state, -2);
    lua_rawseti(state, -2, key);
    quick::pop(state);
}

/// Neighbouring elements get neighbouring keys, which Lua stores side by side and without collisions.
lua_Integer keyOf(const Reference& reference, TypeId id, bool readOnly) noexcept {
    const std::uint64_t place =
        numberOf(reference.control) + static_cast<std::uint64_t>(reference.offset) * 0xff51afd7ed558ccdU;
    return hashOf(id + (readOnly ? 1 : 0) + (reference.isVolatile ? 2 : 0), reference.address, place, reference.index);
}

lua_Integer keyOf(const AliasData& alias, TypeId id, bool readOnly) noexcept {
    return hashOf(id + (readOnly ? 1 : 0), alias.address);
}

/// Whether the cached `known` can stand for `wanted`.
LUAGLUE_INLINE bool serves(Reference& known, const Reference& wanted) noexcept {
    const bool isSame = known.control == wanted.control && (!known.lease || known.lease->control == wanted.control) &&
                        !known.isClosing && known.address == wanted.address && known.locate == wanted.locate &&
                        known.index == wanted.index && known.offset == wanted.offset &&
                        known.loanGeneration == controlOf(wanted).loanGeneration &&
                        known.isVolatile == wanted.isVolatile && known.generation == wanted.generation;
    if (isSame) markIfRemoved(known);
    return isSame && !known.isOverwritten;
}

bool serves(const AliasData& known, const AliasData& wanted) noexcept {
    return known.address == wanted.address && !known.isOverwritten;
}

/// If the identity cache has a usable userdata for `wanted`, pushes it and returns its memory. Otherwise pushes nothing
/// and returns null.
template <class Block>
LUAGLUE_INLINE Block* pushCached(lua_State* state, const World* world, const Block& wanted, TypeId id,
                                 bool readOnly) noexcept {
    constexpr Storage storage = std::is_same_v<Block, Reference> ? Storage::Reference : Storage::Alias;
    const lua_Integer key = keyOf(wanted, id, readOnly);
    const Form* form = nullptr;
    void* memory = nullptr;
    if (world && quick::isEnabled()) [[likely]] {
        const Node* node = findIdentity(*world, key);
        if (!node) return nullptr;
        const Value value{{node->object}, Tag::Userdata};
        pushCopy(state, value);
        form = cachedForm(value);
        memory = memoryOf(value);
    } else {
        pushEntry(state, world, key);
        memory = lua_touserdata(state, -1);
    }
    if (LUAGLUE_RARELY(!form)) form = formThroughApi(state, -1);
    const bool hasForm = form && form->id == id && form->storage == storage && form->readOnly == readOnly;
    if (hasForm && serves(*static_cast<Block*>(memory), wanted)) return static_cast<Block*>(memory);
    quick::pop(state);
    return nullptr;
}

template <class Block>
LUAGLUE_NOINLINE bool* overwrittenFlagOf(lua_State* state, const Block& wanted, TypeId id) noexcept {
    Block* known = pushCached(state, World::find(state), wanted, id, false);
    if (!known) return nullptr;
    quick::pop(state);
    return &known->isOverwritten;
}

/// Caches the userdata on top of the stack under `key`. May raise a Lua error, and may run finalizers.
LUAGLUE_INLINE void addToCache(lua_State* state, World& world, lua_Integer key) {
    setEntry(state, world, key);
    world.chargeCollector(state, entryCharge);
}

int finalizeLease(lua_State* state) {
    if (World::find(state)) close(*static_cast<Lease*>(lua_touserdata(state, 1)));
    return 0;
}

/// Pushes the open lease of `control`. If there is none, pushes nothing and returns false. Raises no Lua error.
bool pushOpenLease(lua_State* state, const Control& control) noexcept {
    if (!control.lease || control.lease->isClosing) return false;
    pushEntry(state, control.world, keyOf(control.lease));
    if (!quick::isNil(state, -1)) return true;
    quick::pop(state);
    return false;
}

/// Pushes a new lease of `control`. No finalizer runs after it is open. May raise a Lua error.
void pushNewLease(lua_State* state, Control& control) {
    Lease& lease = *new (lua_newuserdatauv(state, sizeof(Lease), 1)) Lease{{nullptr, &closedControl}};
    lua_rawgetp(state, LUA_REGISTRYINDEX, &leaseMetatableKey);
    lua_setmetatable(state, -2);
    setEntry(state, *control.world, keyOf(&lease));
    lease.control = &control;
    control.lease = &lease;
    ++control.uses;
}

/// With an owner or nil and then the lease of `control` on top of the stack, pops the owner into the lease, and counts
/// one more reference. No finalizer can close the lease while it stays on the stack.
Lease* joinLease(lua_State* state, const Control& control) noexcept {
    quick::insertBelow(state, 1);
    if (quick::isNil(state, -1)) {
        quick::pop(state);
    } else {
        lua_setiuservalue(state, -2, 1);
    }
    ++control.lease->references;
    return control.lease;
}

/// Runs `work`, which replaces the value on top of the stack.
template <class Work>
LUAGLUE_INLINE void replaceTop(lua_State* state, Raising raising, Work work) {
    raising == Raising::Yes ? work(state) : protect(state, 1, 1, work);
}

/// Replaces the parent on top of the stack with a new userdata for `alias`.
LUAGLUE_NOINLINE void createAlias(lua_State* state, TypeId id, bool readOnly, const AliasData& alias, Raising raising) {
    replaceTop(state, raising, [&](lua_State* inner) {
        makeUncachedAlias(inner, id, readOnly, alias.address);
        *static_cast<AliasData*>(quick::toUserdata(inner, -1)) = alias;
        if (!alias.isOverwritten) addToCache(inner, World::of(inner), keyOf(alias, id, readOnly));
    });
}

/// Records that a script is about to get `reference`.
LUAGLUE_INLINE void noteReference(const Reference& reference, bool readOnly) noexcept {
    Control& control = controlOf(reference);
    if (control.parent && !readOnly) control.flags &= ~Control::Const;
    if (reference.isVolatile) control.flags |= Control::Volatile;
    if (reference.isVolatile || (&control == control.world->statics && !readOnly))
        control.world->mayHaveNativeReferences = true;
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

void pushOpenOwner(lua_State* state, const Control& control) noexcept {
    control.world->owners.push(state, control.ownerPosition, control.owner);
}

void pushLastOwner(lua_State* state, const Control& control) noexcept {
    const Handle* owner = control.world->owners.push(state, control.ownerPosition, control.lastOwner);
    // Lua may have freed the owner, and another may have both its position and its address.
    if (!owner || owner->address == control.object) return;
    quick::pop(state);
    lua_pushnil(state);
}

bool* findOverwrittenMark(lua_State* state, const Resolved& parent, TypeId id, void* address) noexcept {
    if (!parent.control) return overwrittenFlagOf(state, AliasData{address}, id);
    if ((parent.control->referencedClasses & classBit(id)) == 0) return nullptr;
    return overwrittenFlagOf(state, referenceInto(parent, address), id);
}

void createReference(lua_State* state, TypeId id, bool readOnly, Reference reference, Raising raising) {
    Control& control = controlOf(reference);
    reference.calls = 0;
    reference.isClosing = false;
    reference.lease = nullptr;
    reference.loanGeneration = control.loanGeneration;  // Read first, because a finalizer may end the loan.
    const auto create = [&](lua_State* inner) {
        new (lua_newuserdatauv(inner, sizeof(Reference), 1)) Reference(reference);
        setForm(inner, id, Storage::Reference, readOnly);
        if (reference.lease) {
            quick::insertBelow(inner, 1);
            lua_setiuservalue(inner, -2, 1);
        } else {
            quick::removeSecond(inner);
        }
        control.referencedClasses |= classBit(id);
        if (!reference.isOverwritten) addToCache(inner, *control.world, keyOf(reference, id, readOnly));
    };
    const bool needsLease = &control != control.world->statics && (control.flags & Control::CallbackLoans) == 0;
    if (needsLease && !pushOpenLease(state, control)) {
        const Use use(&control);
        return protect(state, 1, 1, [&](lua_State* inner) {
            pushNewLease(inner, control);
            reference.lease = joinLease(inner, control);
            create(inner);
        });
    }
    if (needsLease) reference.lease = joinLease(state, control);
    replaceTop(state, raising, create);
}

void makeReference(lua_State* state, TypeId id, bool readOnly, const Reference& reference, Raising raising) {
    const Control& control = controlOf(reference);
    noteReference(reference, readOnly);
    if (!reference.locate && !reference.isVolatile) {
        if (control.owner && quick::toUserdata(state, -1) != control.owner) {
            pushOpenOwner(state, control);
            quick::isNil(state, -1) ? quick::pop(state) : quick::removeSecond(state);
        }
        if (!quick::isNil(state, -1) && standsFor(resolve(state, -1), id, readOnly, reference.address)) return;
    }
    if (!reference.isOverwritten && pushCached(state, control.world, reference, id, readOnly)) {
        return quick::removeSecond(state);
    }
    createReference(state, id, readOnly, reference, raising);
}

void pushReferenceInto(lua_State* state, int index, TypeId id, bool readOnly, const Reference& reference,
                       Raising raising) {
    if (!reference.locate) {
        pushOwnerAt(state, index);
        return makeReference(state, id, readOnly, reference, raising);
    }
    // An element is never its owner's whole object, so a cached one is found without the owner.
    noteReference(reference, readOnly);
    if (!reference.isOverwritten && pushCached(state, controlOf(reference).world, reference, id, readOnly)) return;
    pushOwnerAt(state, index);
    createReference(state, id, readOnly, reference, raising);
}

void pushAliasInto(lua_State* state, int index, TypeId id, bool readOnly, const AliasData& alias, Raising raising) {
    if (!alias.isOverwritten && pushCached(state, World::find(state), alias, id, readOnly)) return;
    quick::pushValue(state, index);
    createAlias(state, id, readOnly, alias, raising);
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
    if (standsFor(parent, id, readOnly, address)) return;
    pushAliasInto(state, -1, id, readOnly, {address, parent.isOverwritten()}, Raising::No);
    quick::removeSecond(state);
}

void makeUncachedAlias(lua_State* state, TypeId id, bool readOnly, void* address) {
    new (lua_newuserdatauv(state, sizeof(AliasData), 1)) AliasData{address};
    quick::insertBelow(state, 1);
    lua_setiuservalue(state, -2, 1);
    setForm(state, id, Storage::Alias, readOnly);
}

}  // namespace lua_glue::detail
