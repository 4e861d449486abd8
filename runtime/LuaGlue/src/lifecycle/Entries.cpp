#include "Entries.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <new>
#include <span>
#include <thread>

#include "Directory.hpp"

namespace lua_glue::lifecycle::entries {
namespace {

struct Entry {
    std::shared_ptr<LiveSession> session;
    /// The lock that this entry holds. Null while the entry is parked.
    const HookGeneration* generation = nullptr;
    const lua_State* givenState = nullptr;
    Id id = 0;
    Blocking blocking = Blocking::Yes;
    EndedBy endedBy = EndedBy::Owner;

    [[nodiscard]] bool isHeld() const noexcept { return generation != nullptr && !session->closed; }
    [[nodiscard]] bool holds(const LiveSession& other) const noexcept { return session.get() == &other && isHeld(); }
};

struct ThreadRecord {
    std::array<Entry, maxEntryDepth> slots;
    std::size_t depth = 0;
    std::size_t callbackDepth = 0;
    Id lastId = 0;

    [[nodiscard]] std::span<Entry> entries() noexcept { return {slots.data(), depth}; }

    template <class Predicate>
    [[nodiscard]] Entry* newest(Predicate matches) noexcept {
        for (std::size_t index = depth; index-- > 0;) {
            if (matches(slots[index])) return &slots[index];
        }
        return nullptr;
    }

    [[nodiscard]] Entry* withId(Id id) noexcept {
        return newest([id](const Entry& entry) { return entry.id == id; });
    }

    void end(Entry& entry) noexcept {
        if (&entry != &slots[depth - 1]) std::rotate(&entry, &entry + 1, slots.data() + depth);
        const Entry ended = std::move(slots[--depth]);
        if (ended.generation != nullptr) ended.session->lock.release(*ended.generation);
    }
};

// The record is never destroyed, because registering a thread-local destructor allocates, which a real-time thread must
// not do.
ThreadRecord& thisThread() noexcept {
    alignas(ThreadRecord) thread_local std::array<std::byte, sizeof(ThreadRecord)> storage;
    thread_local ThreadRecord* record = nullptr;
    if (record == nullptr) record = new (storage.data()) ThreadRecord;
    return *record;
}

}  // namespace

Id enter(LiveSession& session, const lua_State* givenState, Blocking blocking, EndedBy endedBy) noexcept {
    ThreadRecord& thread = thisThread();
    if (thread.depth == maxEntryDepth || session.isShutDown()) return 0;

    const HookGeneration* generation = session.lock.acquire(blocking);
    if (generation == nullptr) return 0;
    if (session.isShutDown()) {
        session.lock.release(*generation);
        return 0;
    }
    thread.slots[thread.depth++] = {
        session.weak_from_this().lock(), generation, givenState, ++thread.lastId, blocking, endedBy};
    return thread.lastId;
}

void leave(Id id) noexcept {
    ThreadRecord& thread = thisThread();
    if (const Entry* entry = thread.withId(id)) entry->session->deliverPosted();
    if (Entry* entry = thread.withId(id)) thread.end(*entry);
}

Id newestForLeaveCall(const lua_State* givenState) noexcept {
    const auto listed = directory::find(givenState);
    const Entry* found = thisThread().newest([&](const Entry& entry) {
        if (entry.endedBy != EndedBy::LeaveCall || !entry.isHeld()) return false;
        const lua_State* mainState = entry.session->mainState();
        return listed ? mainState == listed->mainState() : mainState == givenState || entry.givenState == givenState;
    });
    return found != nullptr ? found->id : 0;
}

void leaveAll(const lua_State* mainState) noexcept {
    ThreadRecord& thread = thisThread();
    const auto isInto = [mainState](const Entry& entry) {
        return entry.session->mainState() == mainState && !entry.session->closed;
    };
    while (Entry* entry = thread.newest(isInto)) thread.end(*entry);
}

bool confirmHeld(const LiveSession& session) noexcept {
    const Entry* found = thisThread().newest([&](const Entry& entry) { return entry.holds(session); });
    return found != nullptr && session.lock.confirmsOwnership(*found->generation);
}

void beginCallback() noexcept { ++thisThread().callbackDepth; }

void endCallback() noexcept { --thisThread().callbackDepth; }

bool mayRunOtherWork(const LiveSession& session) noexcept {
    ThreadRecord& thread = thisThread();
    // At the depth limit the work could not open a scope of its own.
    if (thread.callbackDepth != 0 || thread.depth == maxEntryDepth) return false;

    bool held = false;
    for (const Entry& entry : thread.entries()) {
        if (!entry.holds(session)) continue;
        if (entry.blocking == Blocking::No) return false;
        held = true;
    }
    return held;
}

LiveSession* sessionThatLeaves(const lua_State* mainState) noexcept {
    LiveSession* found = nullptr;
    for (const Entry& entry : thisThread().entries()) {
        if (!entry.isHeld()) continue;
        if (entry.session->mainState() == mainState && entry.session->leavesDuringWaits) {
            found = entry.session.get();
        } else if (found != nullptr) {
            // Locking again while holding a VM that was entered later would reverse the host's lock order.
            return nullptr;
        }
    }
    return found;
}

void park(LiveSession& session) noexcept {
    for (Entry& entry : thisThread().entries()) {
        if (entry.holds(session)) session.lock.release(*std::exchange(entry.generation, nullptr));
    }
}

void unpark(LiveSession& session) noexcept {
    for (Entry& entry : thisThread().entries()) {
        if (entry.session.get() != &session || entry.generation != nullptr) continue;
        // The caller is about to return into Lua and cannot fail, so this retries until the host's hook succeeds.
        while ((entry.generation = session.lock.acquire(Blocking::Yes)) == nullptr) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }
}

bool switchLock(LiveSession& session, HookGeneration& generation) noexcept {
    VmLock& lock = session.lock;
    const std::span<Entry> all = thisThread().entries();
    const auto needed = std::count_if(all.begin(), all.end(), [&](const Entry& entry) { return entry.holds(session); });

    for (std::ptrdiff_t taken = 0; taken < needed; ++taken) {
        if (lock.acquire(generation, Blocking::Yes)) continue;
        while (taken-- > 0) lock.release(generation);
        return false;
    }
    lock.install(generation);
    for (Entry& entry : all) {
        if (entry.holds(session)) lock.release(*std::exchange(entry.generation, &generation));
    }
    return true;
}

}  // namespace lua_glue::lifecycle::entries
