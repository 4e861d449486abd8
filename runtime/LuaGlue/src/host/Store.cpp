#include "host/Store.hpp"

#include "calls/ProtectedCall.hpp"
#include "objects/HostLoans.hpp"

#include <algorithm>
#include <stdexcept>

namespace lua_glue::host {
namespace {

namespace entries = lifecycle::entries;

constexpr int minSlotCount = 64;
constexpr int maxSlotCount = 1 << 16;

struct IdleStores {
    std::mutex mutex;
    Store* first = nullptr;
};

// Never destroyed, because a static handle may outlive every other static object.
IdleStores& idleStores() {
    static auto* const instance = new IdleStores;
    return *instance;
}

[[noreturn]] void throwShutDown() { throw std::runtime_error("the Lua state has been shut down"); }

/// Runs `work` in protected mode with the collector stopped, so that no finalizer sees a half-updated store.
template <class Work>
void runWithoutCollector(lua_State* state, Work work) {
    const struct Pause {
        lua_State* state;
        bool wasCollecting;
        ~Pause() {
            if (wasCollecting) lua_gc(state, LUA_GCRESTART);
        }
    } pause{state, lua_gc(state, LUA_GCISRUNNING) == 1};
    if (pause.wasCollecting) lua_gc(state, LUA_GCSTOP);
    try {
        protect(state, 0, 0, work);
    } catch (const LuaError&) {
        const struct Pop {
            lua_State* state;
            ~Pop() { lua_pop(state, 1); }
        } pop{state};
        throw std::runtime_error(lua_type(state, -1) == LUA_TSTRING ? lua_tostring(state, -1) : "not enough memory");
    }
}

/// Creates an anchor thread that lives until shutdown. It has `size` slots, plus one through which values are moved.
/// May raise a Lua error or throw.
lua_State* makeAnchorThread(lua_State* state, const Session& session, int size) {
    if (!session.pushSessionTable(state)) throwShutDown();
    lua_State* anchorThread = lua_newthread(state);
    if (lua_checkstack(anchorThread, size + 1) == 0) throw std::bad_alloc();
    lua_settop(anchorThread, size);
    lua_rawsetp(state, -2, anchorThread);
    lua_pop(state, 1);
    return anchorThread;
}

void recycle(Store& store, Cell& cell) noexcept {
    if (store.knowsLayout) {
        detail::frameOf(cell.anchorThread)[cell.index].tag = detail::Tag::False;
    } else {
        lua_pushnil(cell.anchorThread);
        lua_replace(cell.anchorThread, cell.index);
    }
    cell.next = std::exchange(store.spare, &cell);
}

void deleteCells(Cell* cell) noexcept {
    while (cell) delete std::exchange(cell, cell->next);
}

/// Runs at shutdown: empties every handle of the state, and returns the store to the idle list.
void detachStore(void* erased) noexcept {
    Store& store = *static_cast<Store*>(erased);
    if (const auto lent = std::exchange(store.hostLoans, {}).lock()) detail::revokeAll(*lent);
    {
        const std::scoped_lock lock(store.mutex);
        ++store.generation;
        if (lifecycle::LiveSession* session = store.session.exchange(nullptr)) session->lock.setHolderCache(nullptr);
        store.lockHolder = std::thread::id();
        store.mainState = nullptr;
        store.sharedSession.reset();
    }
    deleteCells(std::exchange(store.spare, nullptr));
    deleteCells(store.retired.exchange(nullptr));
    const std::scoped_lock lock(idleStores().mutex);
    store.nextIdle = std::exchange(idleStores().first, &store);
}

Store& takeStore() {
    const std::scoped_lock lock(idleStores().mutex);
    Store* idle = idleStores().first;
    if (!idle) return *new Store;
    idleStores().first = idle->nextIdle;
    return *idle;
}

void attachStore(lifecycle::LiveSession& session) {
    lua_State* keyThread = nullptr;
    detail::World* world = nullptr;
    runWithoutCollector(session.mainState(), [&](lua_State* inner) {
        detail::inspectLayout(inner);
        world = &detail::World::open(inner);
        detail::prepareHostLoans(inner, *world);
        keyThread = makeAnchorThread(inner, session, Store::keyCount);
        detail::pushNewTable(inner, "v", Store::loanCount);
        lua_xmove(inner, keyThread, 1);
    });
    Store& store = takeStore();
    std::shared_ptr<void> attached(&store, detachStore);
    store.knowsLayout = detail::layoutIsKnown;
    store.slotCount = store.slotsUsed = 0;
    store.keys = {};
    store.loans = {};
    store.keyThread = keyThread;
    store.errorHandler = nullptr;
    store.callDepth = 0;
    store.hostLoans = world->hostLoans;
    const std::scoped_lock lock(store.mutex);
    store.sharedSession = session.weak_from_this();
    store.mainState = session.mainState();
    store.session = &session;
    session.lock.setHolderCache(&store.lockHolder);
    session.hostValues = std::move(attached);
}

entries::Id enterSession(lifecycle::LiveSession* session) {
    const entries::Id entry =
        session ? entries::enter(*session, nullptr, lifecycle::Blocking::Yes, entries::EndedBy::Owner) : 0;
    if (entry != 0) return entry;
    if (!session || session->isShutDown()) throwShutDown();
    throw std::runtime_error("could not enter the Lua state: its lock was refused, or entries are nested too deeply");
}

}  // namespace

bool Store::confirmHeld() noexcept {
    const lifecycle::LiveSession* current = session;
    if (!current || !entries::confirmHeld(*current)) return false;
    // The session may have shut down meanwhile, and another state may have taken over the store.
    if (current != session) return false;
    if (current->lock.isBuiltIn()) lockHolder.store(std::this_thread::get_id(), std::memory_order_relaxed);
    return true;
}

void Store::addSpareCell(lua_State* state) {
    if (slotsUsed == slotCount) {
        const int size = std::clamp(2 * slotCount, minSlotCount, maxSlotCount);
        runWithoutCollector(state,
                            [&](lua_State* inner) { anchorThread = makeAnchorThread(inner, *session.load(), size); });
        slotCount = size;
        slotsUsed = 0;
    }
    auto* cell = new Cell;
    cell->store = this;
    cell->generation = generation;
    cell->anchorThread = anchorThread;
    cell->index = ++slotsUsed;
    cell->next = std::exchange(spare, cell);
}

void Store::sweep() noexcept {
    for (Cell* next = retired.exchange(nullptr); next;) {
        Cell* cell = std::exchange(next, next->next);
        if (cell->generation == generation) {
            recycle(*this, *cell);
        } else {
            delete cell;  // The cell was retired while an earlier state of this store was shutting down.
        }
    }
}

void release(CellHead* head) noexcept {
    if (head->uses.load(std::memory_order_acquire) != 1 && head->uses.fetch_sub(1, std::memory_order_acq_rel) != 1)
        return;
    auto* cell = static_cast<Cell*>(head);
    Store& store = *cell->store;
    const bool isHeld = store.isHeld();
    if (cell->generation != store.generation) {
        delete cell;
    } else if (isHeld) {
        recycle(store, *cell);
    } else {
        cell->next = store.retired.load();
        while (!store.retired.compare_exchange_weak(cell->next, cell)) {
        }
    }
}

entries::Id enterAnew(StateRef state) {
    if (!state.store) throw std::runtime_error("the handle is empty");
    std::shared_ptr<lifecycle::LiveSession> session;
    if (const std::scoped_lock lock(storeOf(state).mutex); state.isLive())
        session = storeOf(state).sharedSession.lock();
    return enterSession(session.get());
}

void leaveWithoutDelivery(entries::Id entry) noexcept {
    entries::beginCallback();
    entries::leave(entry);
    entries::endCallback();
}

StateRef stateOf(lua_State* state) {
    thread_local StateRef last;
    if (!state) throw std::invalid_argument("the Lua state is null");
    if (last.store && last.store->mainState == state && last.isLive()) return last;

    const std::shared_ptr<Session> found = Session::of(state);
    if (!found) throw std::runtime_error("the Lua state has been shut down, or has no memory to be initialized");
    lifecycle::LiveSession& session = lifecycle::live(*found);
    const struct Entered {
        entries::Id entry;
        ~Entered() {
            if (entry != 0) leaveWithoutDelivery(entry);
        }
    } entered{entries::confirmHeld(session) ? 0 : enterSession(&session)};
    if (session.isShutDown()) throwShutDown();
    if (!session.hostValues) attachStore(session);
    auto* store = static_cast<Store*>(session.hostValues.get());
    return last = {store, store->generation};
}

}  // namespace lua_glue::host
