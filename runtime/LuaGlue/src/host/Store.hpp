#pragma once

// What one state keeps for the host's handles.
//
// A collectable value is anchored in a stack slot of a shelf, which is a coroutine that never runs. A slot is cheaper
// to write than a table's entry, needs no write barrier, and never allocates.

#include <LuaGlue/Stack.hpp>
#include <LuaGlue/Values/Core.hpp>

#include "lifecycle/Entries.hpp"

#include <array>
#include <memory>
#include <mutex>
#include <thread>

namespace lua_glue::detail {
struct LentObjects;
}

namespace lua_glue::host {

struct Store;

struct Cell : CellHead {
    Store* store = nullptr;
    std::uint32_t generation = 0;
    int index = 0;
    lua_State* shelf = nullptr;
    detail::Value value{};  ///< A copy of the slot, if the store is direct.
    Cell* next = nullptr;   ///< In `Store::spare` or `Store::retired`.
};

/// Only the thread that holds the VM uses the members that are not atomic, apart from those under `mutex`.
struct Store : StoreHead {
    static constexpr std::size_t keyCount = 256;
    static constexpr std::size_t loanCount = 64;

    /// Only compared, until an entry of this thread shows that the session is alive.
    std::atomic<lifecycle::LiveSession*> session{nullptr};
    /// A thread that has been seen to hold the built-in lock, and has not released it since.
    std::atomic<std::thread::id> holder{};
    /// The cells that lost their last use on a thread that did not hold the VM.
    std::atomic<Cell*> retired{nullptr};

    /// Whether Lua's layout is known, so that slots are read and written without the C API.
    bool isDirect = false;
    Cell* spare = nullptr;
    lua_State* shelf = nullptr;
    int shelfSize = 0;
    int shelfUsed = 0;

    /// Recent string keys, since making a Lua string needs a protected call. `keyShelf` anchors them.
    std::array<const detail::ShortString*, keyCount> keys{};
    lua_State* keyShelf = nullptr;

    /// The pointers that were lent lately. Their handles are in a weak list, which `keyShelf` anchors after the keys.
    struct RecentLoan {
        const void* object = nullptr;
        const TypeInfo* type = nullptr;
    };
    std::array<RecentLoan, loanCount> loans{};

    lua_CFunction errorHandler = nullptr;
    int callDepth = 0;
    std::weak_ptr<detail::LentObjects> lent;

    std::mutex mutex;
    std::weak_ptr<lifecycle::LiveSession> sharedSession;
    Store* nextIdle = nullptr;

    [[nodiscard]] bool isHeld() noexcept {
        return holder.load(std::memory_order_relaxed) == std::this_thread::get_id() || confirmHeld();
    }
    [[nodiscard]] bool confirmHeld() noexcept;

    /// Adds a cell to `spare`. Runs no finalizer. Throws; never raises.
    void addSpareCell(lua_State* state);
    /// Empties the slots of retired cells.
    void sweep() noexcept;
};

inline Store& storeOf(StateRef state) noexcept { return *static_cast<Store*>(state.store); }

/// Waits for the VM and returns the new entry, or throws.
[[nodiscard]] lifecycle::entries::Id enterAnew(StateRef state);

/// Holds the VM. Returns the entry to end, which is zero if an enclosing one will do. Throws if the state is gone.
[[nodiscard]] inline lifecycle::entries::Id enter(StateRef state) {
    return state.store && storeOf(state).isHeld() && state.isLive() ? 0 : enterAnew(state);
}

/// Ends an entry without delivering posted work, which would run Lua where the caller expects none.
void leaveQuietly(lifecycle::entries::Id entry) noexcept;

}  // namespace lua_glue::host
