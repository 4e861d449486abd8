#pragma once

// The data that one state keeps for the host's handles.
//
// A handle's collectable value is kept alive in a stack slot of an anchor thread, which is a coroutine that never runs.
// Writing a stack slot is cheaper than writing a table entry: it needs no write barrier and never allocates.

#include <LuaGlue/Stack.hpp>
#include <LuaGlue/Values/Core.hpp>

#include "lifecycle/Entries.hpp"

#include <array>
#include <memory>
#include <mutex>
#include <thread>

namespace lua_glue::detail {
struct HostLoans;
}

namespace lua_glue::host {

struct Store;

/// One slot of an anchor thread, shared by all copies of a handle.
struct Cell : CellHead {
    Store* store = nullptr;
    std::uint32_t generation = 0;
    int index = 0;
    lua_State* anchorThread = nullptr;
    detail::Value value{};  ///< A copy of the slot, if `Store::knowsLayout`.
    Cell* next = nullptr;   ///< The next cell in `Store::spare` or `Store::retired`.
};

/// Only the thread that holds the VM may use the members that are not atomic, except for `sharedSession`, which `mutex`
/// guards, and `nextIdle`.
struct Store : StoreHead {
    static constexpr std::size_t keyCount = 256;
    static constexpr std::size_t loanCount = 64;

    /// May dangle, so it is only compared until one of this thread's entries proves that the session is alive.
    std::atomic<lifecycle::LiveSession*> session{nullptr};
    /// Caches the thread that holds the built-in lock. Every release of the lock clears it.
    std::atomic<std::thread::id> lockHolder{};
    /// The cells that lost their last use on a thread that did not hold the VM. `sweep` recycles them.
    std::atomic<Cell*> retired{nullptr};

    /// Whether Stack.hpp matches the running Lua, so that slots can be accessed without the C API.
    bool knowsLayout = false;
    Cell* spare = nullptr;              ///< The list of unused cells.
    lua_State* anchorThread = nullptr;  ///< The newest anchor thread, which has slots for new cells.
    int slotCount = 0;
    int slotsUsed = 0;

    /// A cache of recent string keys, since creating a Lua string needs a protected call. `keyThread` keeps them alive.
    std::array<const detail::ShortString*, keyCount> keys{};
    lua_State* keyThread = nullptr;

    /// A cache of recently lent pointers. Their references are in a weak table, which is on top of `keyThread`.
    struct RecentLoan {
        const void* object = nullptr;
        const TypeInfo* type = nullptr;
    };
    std::array<RecentLoan, loanCount> loans{};

    lua_CFunction errorHandler = nullptr;
    int callDepth = 0;
    std::weak_ptr<detail::HostLoans> hostLoans;

    std::mutex mutex;
    std::weak_ptr<lifecycle::LiveSession> sharedSession;
    Store* nextIdle = nullptr;

    /// Whether the calling thread is known to hold the VM.
    [[nodiscard]] bool isHeld() noexcept {
        return lockHolder.load(std::memory_order_relaxed) == std::this_thread::get_id() || confirmHeld();
    }
    [[nodiscard]] bool confirmHeld() noexcept;

    /// Adds a cell to `spare`, without running any finalizer. May throw; raises no Lua error.
    void addSpareCell(lua_State* state);
    /// Clears the slots of the retired cells, and makes them spare.
    void sweep() noexcept;
};

inline Store& storeOf(StateRef state) noexcept { return *static_cast<Store*>(state.store); }

/// Enters the VM, waiting if necessary, and returns the new entry. Throws on failure.
[[nodiscard]] lifecycle::entries::Id enterAnew(StateRef state);

/// Makes sure that this thread holds the VM. Returns the entry that the caller must end, or zero if the thread already
/// held the VM. Throws if the state has shut down.
[[nodiscard]] inline lifecycle::entries::Id enter(StateRef state) {
    return state.store && storeOf(state).isHeld() && state.isLive() ? 0 : enterAnew(state);
}

/// Ends an entry without delivering posted work, for callers that expect no Lua code to run.
void leaveWithoutDelivery(lifecycle::entries::Id entry) noexcept;

}  // namespace lua_glue::host
