#include "objects/World.hpp"

#include <LuaGlue/Finalizers.hpp>

#include "objects/Cycles.hpp"
#include "objects/Forms.hpp"
#include "objects/Inheritance.hpp"
#include "objects/References.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace lua_glue::detail {
namespace {

RegistryKey sentinelKey;

/// Finds a world without a look-up in the registry. Only the state that has claimed an entry reads its `world`.
struct CachedWorld {
    std::atomic<const void*> global{nullptr};
    World* world = nullptr;
};

CachedWorld cachedWorlds[256];

CachedWorld& cacheEntryOf(const void* global) noexcept {
    return cachedWorlds[(numberOf(global) >> 4U) % std::size(cachedWorlds)];
}

LUAGLUE_NOINLINE World* findInRegistry(lua_State* state) noexcept {
    lua_rawgetp(state, LUA_REGISTRYINDEX, &sentinelKey);
    auto* const* sentinel = static_cast<World**>(lua_touserdata(state, -1));
    lua_pop(state, 1);
    World* world = sentinel ? *sentinel : nullptr;
    if (!world || !quick::isEnabled()) return world;
    const void* global = threadOf(state).global;
    CachedWorld& entry = cacheEntryOf(global);
    const void* vacant = nullptr;
    if (!entry.global.load(std::memory_order_relaxed) && entry.global.compare_exchange_strong(vacant, global)) {
        entry.world = world;
    }
    return world;
}

/// The entry that `state` has claimed, or null.
CachedWorld* claimedEntry(lua_State* state) noexcept {
    if (LUAGLUE_RARELY(!quick::isEnabled())) return nullptr;
    CachedWorld& entry = cacheEntryOf(threadOf(state).global);
    return entry.global.load(std::memory_order_relaxed) == threadOf(state).global ? &entry : nullptr;
}

void forgetCachedWorld(lua_State* state) noexcept {
    if (CachedWorld* entry = claimedEntry(state)) entry->global.store(nullptr, std::memory_order_release);
}

/// How much native memory may accumulate before it triggers a collection by itself.
constexpr std::size_t allowance = std::size_t{32} << 20U;

/// `chargeCollector` reports to Lua once this many bytes have accumulated.
constexpr std::size_t chargeStep = 4096;

/// Freeing a holder can take three collections: one finalizes its handles, the next releases what shared objects kept,
/// and the third finalizes that.
constexpr int collectionsToSettle = 3;

/// Runs after each collection, as the finalizer of a dummy table. Allocates nothing in Lua.
int afterCollection(lua_State* state) {
    World* world = World::find(state);
    if (!world) return 0;
    rearmFinalizer(state);
    collectCycles(*world);
    return 0;
}

// Lua finalizes newest first, so this runs after every handle's finalizer.
int closeWorld(lua_State* state) {
    const std::unique_ptr<World> world(std::exchange(*static_cast<World**>(lua_touserdata(state, 1)), nullptr));
    forgetCachedWorld(state);
    if (world) {
        forgetForms(state, *world);
        destroyAll(*world);
    }
    return 0;
}

}  // namespace

World* World::find(lua_State* state) noexcept {
    const CachedWorld* entry = claimedEntry(state);
    return entry ? entry->world : findInRegistry(state);
}

World& World::of(lua_State* state) {
    World* world = find(state);
    if (!world) fail("the Lua state is closing, or has no module open");
    return *world;
}

World& World::open(lua_State* state) {
    if (lua_rawgetp(state, LUA_REGISTRYINDEX, &sentinelKey) == LUA_TNIL) {
        if (isRunningFinalizer(state)) fail("the first module cannot be opened from a finalizer");
        // An earlier state at this address has left its entry, if it had no memory to run its last finalizer.
        forgetCachedWorld(state);
        const Table* identities = prepareReferences(state);
        auto** sentinel = static_cast<World**>(lua_newuserdatauv(state, sizeof(World*), 0));
        *sentinel = nullptr;
        setFinalizer(state, closeWorld);
        lua_newtable(state);
        setFinalizer(state, afterCollection);
        lua_insert(state, -2);
        *sentinel = new World;
        (*sentinel)->identities = identities;
        (*sentinel)->collectAt = (*sentinel)->headroom = allowance;
        (*sentinel)->statics = Control::create(**sentinel, nullptr, nullptr, nullptr);
        lua_rawsetp(state, LUA_REGISTRYINDEX, &sentinelKey);
        lua_pop(state, 1);
    }
    lua_pop(state, 1);
    return of(state);
}

const Class* World::findClass(TypeId id) const noexcept {
    const Class*& recent = recentClasses[id % recentClasses.size()];
    if (recent && recent->id == id) return recent;
    const auto found = classes.find(id);
    return found == classes.end() ? nullptr : recent = found->second;
}

const Class& World::classOf(TypeId id) const {
    const Class* type = findClass(id);
    if (!type) fail("a class that it uses belongs to a module that is not open; open that module first");
    return *type;
}

void World::addClass(const Class& type) {
    const auto [entry, isNew] = classes.emplace(type.id, &type);
    const Class& known = *entry->second;
    if (isNew) addDerivedClass(*this, type);
    if (std::strcmp(known.name, type.name) != 0) fail("the names %s and %s clash; rename one", known.name, type.name);
    if (known.size != type.size || known.isValue != type.isValue) {
        fail("two modules disagree about %s; build them from the same headers", type.name);
    }
}

Control* World::findObject(const void* address) {
    // Blocks are flagged only after all are indexed. The scan stops at the first flagged block, so running out of
    // memory must not leave an unindexed block behind a flagged one.
    Control* seen = controls.first();
    for (; seen && !seen->isIndexed; seen = controls.after(*seen)) {
        if (seen->object) objects.emplace(numberOf(seen->object), seen);
    }
    for (Control* added = controls.first(); added != seen; added = controls.after(*added)) added->isIndexed = true;

    const auto above = objects.upper_bound(numberOf(address));
    if (above == objects.begin()) return nullptr;
    Control* control = std::prev(above)->second;
    return isWithin(address, control->object, control->type->size) ? control : nullptr;
}

void World::forgetAddress(const Control& control) noexcept {
    if (objects.empty()) return;
    const auto entry = objects.find(numberOf(control.object));
    if (entry != objects.end() && entry->second == &control) objects.erase(entry);
}

void World::collectIfDue(lua_State* state) noexcept {
    // Lowers the threshold if native memory has been freed since the last collection, so garbage cannot take its place.
    collectAt = std::min(collectAt, 2 * nativeBytes + headroom);
    if (nativeBytes < collectAt || lua_gc(state, LUA_GCISRUNNING) != 1) return;
    lua_gc(state, LUA_GCCOLLECT);
    collectCycles(*this);
    // A collection takes time in proportion to Lua's heap, so the next one waits for at least that much new native
    // memory.
    const std::size_t heap = static_cast<std::size_t>(lua_gc(state, LUA_GCCOUNT)) * 1024;
    headroom = std::max(allowance, heap);
    collectAt = 2 * nativeBytes + headroom;
}

void World::chargeCollector(lua_State* state, std::size_t bytes) noexcept {
    unpaidCharge += bytes;
    if (unpaidCharge < chargeStep) return;
    const std::size_t charge = std::exchange(unpaidCharge, 0);
    if (lua_gc(state, LUA_GCISRUNNING) == 1) lua_gc(state, LUA_GCSTEP, charge);
}

bool collectUntil(lua_State* state, Control& control, const std::function<bool(const Control&)>& isClear) {
    const Use use(&control);
    World& world = *control.world;
    // A real-time callback must not collect, and inside a destructor a collection could not destroy anything.
    for (int round = 0; round < collectionsToSettle && !world.defersDestruction && !isClear(control); ++round) {
        collectGarbage(state);
        collectCycles(world);
    }
    return isClear(control);
}

void pushNewTable(lua_State* state, const char* mode, int arraySize) {
    lua_createtable(state, arraySize, 0);
    if (!mode) return;
    lua_createtable(state, 0, 1);
    lua_pushstring(state, mode);
    lua_setfield(state, -2, "__mode");
    lua_setmetatable(state, -2);
}

void pushRegistryTable(lua_State* state, RegistryKey* key, const char* mode) {
    if (lua_rawgetp(state, LUA_REGISTRYINDEX, key) == LUA_TTABLE) return;
    lua_pop(state, 1);
    pushNewTable(state, mode);
    lua_pushvalue(state, -1);
    lua_rawsetp(state, LUA_REGISTRYINDEX, key);
}

}  // namespace lua_glue::detail
