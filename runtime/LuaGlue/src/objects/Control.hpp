#pragma once

// The lifetime of objects that are not bare values. Nothing here touches Lua, and all of it runs inside the VM.
// docs/internals.md has the states and invariants.

#include <LuaGlue/Call.hpp>

#include "objects/IntrusiveList.hpp"

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace lua_glue::detail {

class BusyScope;
struct Control;
struct Lease;
struct World;

/// One thing that an object keeps alive.
struct Link {
    Control* target = nullptr;  ///< Null for data, and for a bare value, which only the Lua side of the link keeps.
    const void* address = nullptr;
    std::size_t size = 0;
    bool pins = false;  ///< Points at memory that a call on the target could free.
    bool lends = false;
    std::shared_ptr<const void> data = nullptr;
    /// A child and its parent link to each other. A child also belongs to the children that it was made from, and
    /// a cursor to its sources.
    enum class Role : std::uint8_t { Uses, Owns, BelongsTo } role = Role::Uses;
    std::uint64_t generation = 0;  ///< That of the holder's block when the link was made.
};

/// A link in its holder's map, and in its target's list.
struct StoredLink : Link {
    Control* holder = nullptr;
    std::string_view key;
    Control* pinned = nullptr;  ///< If the target is a cursor, what that points into.
    ListHook<StoredLink> inTarget;
};

/// What rules remember about an object, or about a part of it.
struct Note {
    const void* kind;
    const void* object;
    std::shared_ptr<void> value;
};

/// A block whose memory a cursor points into, as it was when the cursor was last known to be good.
struct Source {
    Control* control;
    std::uint64_t generation;
    std::uint64_t loan;
};

/// A control block's std::shared_ptr to its object.
struct SharedOwner {
    std::shared_ptr<void> object;
    bool isAnchored = false;  ///< The registry keeps the object's anchor table for native code.
};

/// Owners, leases, links and running calls each hold a use. The object dies with the last use and before what it links
/// to, in whatever order Lua finalizes the handles.
struct Control : ControlHead {
    enum Flags : std::uint32_t {
        Closed = 1,
        RunsLua = 2,    ///< Has callbacks, or links to something that has.
        Lent = 4,       ///< Another thread reads it for `borrower`.
        Volatile = 8,   ///< References depend on `generation`.
        Scoped = 16,    ///< Stands for the objects that are lent to a callback while it runs.
        Linked = 32,    ///< May be busy through a holder, although `busy` is zero. See Busy.hpp.
        Const = 64,     ///< Scripts have had the object only as const, so its owner is hidden from them.
        Child = 128,    ///< Native code owns the object until a call destroys it. See Children.hpp.
        Cursor = 256,   ///< The object is a small value that points into its `sources`.
        Revoked = 512,  ///< Closed until the host lends an object at its address again.
    };

    // The object.
    World* world = nullptr;
    const Class* type = nullptr;
    void* object = nullptr;
    void (*destroy)(void*) = nullptr;  ///< Null when the object is borrowed or shared.
    std::shared_ptr<SharedOwner> shared;
    std::vector<Note> notes;
    std::size_t bytes = 0;

    // Its users.
    std::size_t uses = 0;
    std::size_t holders = 0;  ///< How many of the uses are links.
    std::size_t pins = 0;
    std::size_t calls = 0;  ///< How many of the uses are running calls, whether or not they leave it busy.
    IntrusiveList<StoredLink, &StoredLink::inTarget> incoming;
    const Handle* owner = nullptr;      ///< The open owner, if there is one.
    const Handle* lastOwner = nullptr;  ///< Stays when that closes, and may dangle.
    Lease* lease = nullptr;             ///< The open lease, if there is one.
    const Control* borrower = nullptr;
    const BusyScope* changer = nullptr;  ///< A running call that may free memory that the object manages.

    // What ends references to it.
    std::vector<Source> sources;
    Control* parent = nullptr;  ///< Of a child.
    std::uint64_t generation = 0;
    /// Since the generation `movedAt`, only calls on the part at `lastChanged` may have moved anything.
    std::uint64_t movedAt = 0;
    const void* lastChanged = nullptr;
    bool hasMovableHolders = false;  ///< Some links are held by elements or other parts that can move.
    std::uint64_t loan = 0;          ///< How many callbacks a Scoped block has served.

    // What it keeps alive.
    std::map<std::string, StoredLink, std::less<>> links;
    std::multimap<std::uintptr_t, const StoredLink*> linksByAddress;
    std::size_t widestLink = 0;
    std::size_t dataBytes = 0;

    // Its place in the world's lists.
    ListHook<Control> inWorld;
    bool isIndexed = false;  ///< `World::findObject` has seen it.
    ListHook<Control> inShortcuts;
    Control* next = nullptr;        ///< In `World::dying`, `World::idleLoans` or a list of doomed children.
    Control* nextMarked = nullptr;  ///< In the work list of `markRunsLua`.
    std::uint64_t visit = 0;        ///< The last walk over links that reached it.

    explicit Control(std::uint32_t firstFlags = 0) { flags = firstFlags; }

    /// Makes a block with one use.
    static Control* create(World& world, const Class* type, void* object, void (*destroy)(void*));

    /// The block whose `generation` stands for the memory that this object manages: a child's first ancestor, or a
    /// cursor's first source.
    [[nodiscard]] Control& manager() noexcept {
        if (!sources.empty()) return *sources.front().control;
        return parent ? parent->manager() : *this;
    }

    /// Ends the volatile references, for a call on the movable part at `changed`, or on anything else if that is null.
    void nextGeneration(const void* changed) noexcept {
        if (changed != lastChanged) movedAt = generation;
        lastChanged = changed;
        ++generation;
    }

    /// Drops a use.
    void release() noexcept;

    /// Keeps `link` under `key`, and then lets go of what was there.
    void setLink(std::string_view key, const Link& link);
    void dropLink(std::string_view key) noexcept;

    [[nodiscard]] bool linksTo(const Control& target) const noexcept;
    /// The link to the object that `address` is in, or null.
    [[nodiscard]] const StoredLink* linkAround(const void* address) const noexcept;

    /// Sets `RunsLua` on it, and on all that already keep it.
    void markRunsLua() noexcept;

    /// Updates the world's count of native memory.
    void measure() noexcept;
    void countAtLeast(std::size_t least) noexcept;

    /// The two steps of dying. Each may be repeated.
    void destroyObject() noexcept;
    void dropLinks() noexcept;
};

/// Keeps a control block while Lua may run a finalizer.
class Use {
public:
    explicit Use(Control* control) noexcept : control_(control) {
        if (control) ++control->uses;
    }
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use() {
        if (control_) control_->release();
    }

private:
    Control* control_;
};

/// The control block of every handle that is closed.
extern Control closedControl;

/// Destroys the objects that have lost their last use, unless `World::destroying` is set.
void destroyDying(World& home) noexcept;

inline Control& controlOf(const Handle& handle) noexcept { return *static_cast<Control*>(handle.control); }

inline std::uintptr_t numberOf(const void* address) noexcept { return reinterpret_cast<std::uintptr_t>(address); }

inline bool isWithin(const void* address, const void* start, std::size_t size) noexcept {
    return numberOf(address) - numberOf(start) < size;
}

/// The one use that the references into an object share, so that they need no finalizers of their own.
struct Lease : Handle {
    std::size_t references = 0;  ///< Made and not closed; garbage ones still count.
};

/// A handle into an object that `control` owns. `control` may dangle once the lease is closed.
struct Reference : Handle {
    bool isVolatile = false;
    std::uint64_t generation = 0;
    Locator locate = nullptr;  ///< For an element: `address` is then its container.
    lua_Integer index = 0;
    std::ptrdiff_t offset = 0;  ///< Of a member within the element.
    Lease* lease = nullptr;     ///< Null if the block lasts as long as the state.
    std::uint64_t loan = 0;
    bool isOverwritten = false;  ///< As in AliasBlock.
};

}  // namespace lua_glue::detail
