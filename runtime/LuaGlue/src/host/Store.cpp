#include "host/Store.hpp"

#include "calls/ProtectedCall.hpp"
#include "objects/Lending.hpp"

#include <algorithm>
#include <stdexcept>

namespace lua_glue::host {
namespace {

namespace entries = lifecycle::entries;

constexpr int firstShelfSize = 64;
constexpr int largestShelfSize = 1 << 16;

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

/// Runs `work` protected and with the collector stopped, so that no finalizer sees a store that is half changed.
template <class Work>
void prepareQuietly(lua_State* state, Work work) {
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

/// A coroutine with `size` slots, and one more to move values through, which lasts until shutdown. May raise or throw.
lua_State* makeShelf(lua_State* state, const Session& session, int size) {
    if (!session.pushSessionTable(state)) throwShutDown();
    lua_State* shelf = lua_newthread(state);
    if (lua_checkstack(shelf, size + 1) == 0) throw std::bad_alloc();
    lua_settop(shelf, size);
    lua_rawsetp(state, -2, shelf);
    lua_pop(state, 1);
    return shelf;
}

void recycle(Store& store, Cell& cell) noexcept {
    if (store.isDirect) {
        detail::frameOf(cell.shelf)[cell.index].tag = detail::Tag::False;
    } else {
        lua_pushnil(cell.shelf);
        lua_replace(cell.shelf, cell.index);
    }
    cell.next = std::exchange(store.spare, &cell);
}

void deleteCells(Cell* cell) noexcept {
    while (cell) delete std::exchange(cell, cell->next);
}

/// Runs at shutdown. From then on every handle of the state is empty.
void detachStore(void* erased) noexcept {
    Store& store = *static_cast<Store*>(erased);
    if (const auto lent = std::exchange(store.lent, {}).lock()) detail::revokeAll(*lent);
    {
        const std::scoped_lock lock(store.mutex);
        ++store.generation;
        if (lifecycle::LiveSession* session = store.session.exchange(nullptr)) session->lock.setHolderNote(nullptr);
        store.holder = std::thread::id();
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
    lua_State* keyShelf = nullptr;
    detail::World* world = nullptr;
    prepareQuietly(session.mainState(), [&](lua_State* inner) {
        detail::inspectLayout(inner);
        world = &detail::World::open(inner);
        detail::prepareLending(inner, *world);
        keyShelf = makeShelf(inner, session, Store::keyCount);
        detail::pushNewTable(inner, "v", Store::loanCount);
        lua_xmove(inner, keyShelf, 1);
    });
    Store& store = takeStore();
    std::shared_ptr<void> attached(&store, detachStore);
    store.isDirect = detail::layoutIsKnown;
    store.shelfSize = store.shelfUsed = 0;
    store.keys = {};
    store.loans = {};
    store.keyShelf = keyShelf;
    store.errorHandler = nullptr;
    store.callDepth = 0;
    store.lent = world->lent;
    const std::scoped_lock lock(store.mutex);
    store.sharedSession = session.weak_from_this();
    store.mainState = session.mainState();
    store.session = &session;
    session.lock.setHolderNote(&store.holder);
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
    // The session may have shut down before this thread entered it, and the store have passed to another.
    if (current != session) return false;
    if (current->lock.isBuiltIn()) holder.store(std::this_thread::get_id(), std::memory_order_relaxed);
    return true;
}

void Store::addSpareCell(lua_State* state) {
    if (shelfUsed == shelfSize) {
        const int size = std::clamp(2 * shelfSize, firstShelfSize, largestShelfSize);
        prepareQuietly(state, [&](lua_State* inner) { shelf = makeShelf(inner, *session.load(), size); });
        shelfSize = size;
        shelfUsed = 0;
    }
    auto* cell = new Cell;
    cell->store = this;
    cell->generation = generation;
    cell->shelf = shelf;
    cell->index = ++shelfUsed;
    cell->next = std::exchange(spare, cell);
}

void Store::sweep() noexcept {
    for (Cell* next = retired.exchange(nullptr); next;) {
        Cell* cell = std::exchange(next, next->next);
        if (cell->generation == generation) {
            recycle(*this, *cell);
        } else {
            delete cell;  // Its thread was retiring it while an earlier state shut down.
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

void leaveQuietly(entries::Id entry) noexcept {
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
            if (entry != 0) leaveQuietly(entry);
        }
    } entered{entries::confirmHeld(session) ? 0 : enterSession(&session)};
    if (session.isShutDown()) throwShutDown();
    if (!session.hostValues) attachStore(session);
    auto* store = static_cast<Store*>(session.hostValues.get());
    return last = {store, store->generation};
}

}  // namespace lua_glue::host
