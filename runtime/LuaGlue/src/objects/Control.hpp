#pragma once

// Control blocks, which track the lifetime of every object that is not a bare value. This code calls no Lua API, but
// the caller must hold the VM. docs/internals.md has the glossary, the states and the invariants.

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

/// Records that one object, the holder, keeps another object or a block of data alive.
struct Link {
    /// Null for `data`, and for a bare value, which only the holder's anchor table keeps alive.
    Control* target = nullptr;
    const void* address = nullptr;  ///< The start of the `size` bytes that the holder points at.
    std::size_t size = 0;
    /// The holder points at memory that a call on the target could free, so such calls are refused.
    bool pins = false;
    bool lends = false;  ///< Another thread reads the target for the holder; see `Control::LentToThread`.
    std::shared_ptr<const void> data = nullptr;  ///< Native memory that the link owns, in place of a target.
    /// Retains is an ordinary link. A parent Owns its children. A child BelongsTo its parent and to the children that
    /// it was created from, and a cursor BelongsTo its sources.
    enum class Role : std::uint8_t { Retains, Owns, BelongsTo } role = Role::Retains;
    /// The holder is not thought to point at the target, so it stays usable if the host takes the target back.
    bool isPrecaution = false;
    std::uint64_t generation = 0;  ///< The holder's `generation` when the link was made.
};

/// A link as it is stored in its holder's `links`, and listed in its target's `incoming`.
struct StoredLink : Link {
    Control* holder = nullptr;
    std::string_view key;
    /// If the target is a cursor: the object that it points into, which this link pins.
    Control* pinned = nullptr;
    /// Set while the host has taken the target back: the class as which it was lent. See Dangling.hpp.
    const Class* revokedAs = nullptr;
    ListHook<StoredLink> inTarget;
};

/// State that a rule attaches to an object or to one of its members; see `noteOn`.
struct Note {
    const void* kind;
    const void* object;
    std::shared_ptr<void> value;
    void (*finish)(void* object) noexcept = nullptr;  ///< See `beforeDestruction`.
};

/// An object that a cursor points into, with the object's generations at the time when the cursor was last valid.
struct Source {
    Control* control;
    std::uint64_t generation;
    std::uint64_t loanGeneration;
};

/// A control block's std::shared_ptr to its object.
struct SharedOwner {
    std::shared_ptr<void> object;
    /// The registry keeps the object's anchor table alive, because native code shares the object.
    bool isAnchored = false;
};

/// The reference-counted record of one object. Each owner, lease, link and running call holds one use. The object is
/// destroyed when the last use is released, and before the objects that it links to, in whatever order Lua finalizes
/// the handles.
struct Control : ControlHead {
    enum Flags : std::uint32_t {
        Closed = 1,          ///< The object is gone or has been given away, so its handles are unusable.
        RunsLua = 2,         ///< The object has callbacks, or links to an object that has.
        LentToThread = 4,    ///< Another thread reads the object on behalf of `borrower`.
        Volatile = 8,        ///< Volatile references or pins may exist, so a mutating call must check them.
        CallbackLoans = 16,  ///< The block represents the objects that are on loan to one running callback.
        MayBeBusy = 32,      ///< The object may be busy through a holder, although `busy` is zero. See Busy.hpp.
        Const = 64,          ///< Scripts have received the object only as const, so they never get its owner userdata.
        Child = 128,         ///< Native code owns the object until a call destroys it. See Children.hpp.
        Cursor = 256,        ///< The object points into its `sources`. See Cursors.hpp.
        /// The host has taken the object back. It is closed until the host lends that address again.
        Revoked = 512,
        MayDangle = 1024,  ///< The object may point at one that the host has taken back. See Dangling.hpp.
    };

    // The object.
    World* world = nullptr;
    const Class* type = nullptr;  ///< Null for `World::statics` and for the blocks of loans.
    void* object = nullptr;
    void (*destroy)(void*) = nullptr;  ///< Null unless Lua owns the object exclusively.
    std::shared_ptr<SharedOwner> shared;
    std::vector<Note> notes;
    std::size_t bytes = 0;  ///< The native memory that is counted for the object in `World::nativeBytes`.

    // What keeps the object alive.
    std::size_t uses = 0;
    std::size_t holders = 0;  ///< How many of the uses are links.
    std::size_t pins = 0;     ///< How many links pin the object's memory.
    std::size_t calls = 0;    ///< How many of the uses are running calls, whether or not they mark the object busy.
    IntrusiveList<StoredLink, &StoredLink::inTarget> incoming;
    const Handle* owner = nullptr;  ///< The open owner userdata, if there is one.
    /// The latest owner, even if it is closed. It may dangle, so it is only compared.
    const Handle* lastOwner = nullptr;
    int ownerPosition = 0;   ///< Where `lastOwner` is or was in `World::owners`.
    Lease* lease = nullptr;  ///< The open lease, if there is one.
    /// Has a bit, by a hash of the class, for each reference that the lease serves, so most futile look-ups are
    /// skipped.
    std::uint64_t referencedClasses = 0;
    const Control* borrower = nullptr;        ///< The holder for which another thread reads the object.
    const BusyScope* mutatingCall = nullptr;  ///< A running call that may free memory that the object owns.

    // What invalidates references to the object.
    std::vector<Source> sources;   ///< Set for a cursor.
    Control* parent = nullptr;     ///< Set for a child.
    std::uint64_t generation = 0;  ///< Incremented to invalidate the volatile references into the object.
    /// Since the generation `movedAt`, every mutating call was on the movable part at `lastChanged`, so that part has
    /// not moved.
    std::uint64_t movedAt = 0;
    const void* lastChanged = nullptr;
    /// Some of the links belong to elements, or to other parts whose address can change.
    bool hasMovableHolders = false;
    bool hasWatchedElements = false;   ///< See `watchElements`.
    std::uint64_t loanGeneration = 0;  ///< Incremented when a loan ends, to invalidate the loan's references.
    std::uint64_t removals = 0;        ///< How many calls have removed elements from a container in the object.

    // What the object keeps alive.
    std::map<std::string, StoredLink, std::less<>> links;  ///< By slot name.
    /// The index of `linkAround`. A holder's only link need not be in it, which spares most holders an allocation.
    std::multimap<std::uintptr_t, const StoredLink*> linksByAddress;
    std::size_t widestLink = 0;  ///< The largest size in `linksByAddress`, which bounds a search.
    std::size_t dataBytes = 0;   ///< The total size of the links' `data`.

    // Membership in the world's lists.
    ListHook<Control> inWorld;
    bool isIndexed = false;  ///< `World::findObject` has added the block to its index.
    ListHook<Control> inFastPathTargets;
    /// The next block in `World::dying`, `World::idleLoans` or a list of children to destroy.
    Control* next = nullptr;
    Control* nextMarked = nullptr;    ///< The next block in a work list of `markRunsLua` or Dangling.cpp.
    std::uint64_t lastTraversal = 0;  ///< The `World::traversal` that last visited the block.

    explicit Control(std::uint32_t firstFlags = 0) { flags = firstFlags; }

    /// Creates a block with one use, and adds it to `world`.
    static Control* create(World& world, const Class* type, void* object, void (*destroy)(void*));

    /// The block whose `generation` and `pins` cover the memory that this object may free: the topmost ancestor of a
    /// child, the first source of a cursor, and otherwise this block.
    [[nodiscard]] Control& memoryOwner() noexcept {
        if (!sources.empty()) return *sources.front().control;
        return parent ? parent->memoryOwner() : *this;
    }

    /// Invalidates the volatile references into the object. `changed` is the movable part that the mutating call was
    /// made on, or null.
    void nextGeneration(const void* changed) noexcept {
        if (changed != lastChanged) movedAt = generation;
        lastChanged = changed;
        ++generation;
    }

    /// Releases one use. Releasing the last one destroys the object and deletes the block.
    void release() noexcept;

    /// Stores `link` under `key`, and then releases the link that it replaces.
    void setLink(std::string_view key, const Link& link);
    void dropLink(std::string_view key) noexcept;

    [[nodiscard]] bool linksTo(const Control& target) const noexcept;
    /// The link whose target contains `address`, or null.
    [[nodiscard]] const StoredLink* linkAround(const void* address) const noexcept;

    /// The value of the note of `kind` on `part`, which is the object or one of its members. It starts as null.
    std::shared_ptr<void>& noteOn(const void* part, const void* kind);

    /// Sets `RunsLua` on this block, and on all its direct and indirect holders.
    void markRunsLua() noexcept;

    /// Measures the object's native memory again, and updates the world's total.
    void measure() noexcept;
    void countAtLeast(std::size_t least) noexcept;

    /// The two steps of destruction, in order. Calling either again is harmless.
    void destroyObject() noexcept;
    void dropLinks() noexcept;

private:
    void die() noexcept;
};

/// Holds one use of a control block, which may be null, so that a finalizer cannot delete the block meanwhile.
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

/// The control block that every closed handle points at.
extern Control closedControl;

/// Destroys the objects that have lost their last use, unless `World::defersDestruction` is set.
void destroyDying(World& home) noexcept;

inline Control& controlOf(const Handle& handle) noexcept { return *static_cast<Control*>(handle.control); }

inline std::uintptr_t numberOf(const void* address) noexcept { return reinterpret_cast<std::uintptr_t>(address); }

inline bool isWithin(const void* address, const void* start, std::size_t size) noexcept {
    return numberOf(address) - numberOf(start) < size;
}

/// A hidden userdata that holds one use on behalf of all references into an object, so that the references need no
/// finalizers.
struct Lease : Handle {
    std::size_t references = 0;  ///< References that were created and not closed. Collected ones still count.
};

/// A handle to something that the object of `control` owns. Check the lease before using `control`, which may dangle
/// once the lease is closed.
struct Reference : Handle {
    bool isVolatile = false;  ///< The reference is valid only while `generation` equals the control block's.
    std::uint64_t generation = 0;
    /// Set for an element. `address` is then the container, and `index` the element's index.
    Locator locate = nullptr;
    lua_Integer index = 0;
    std::ptrdiff_t offset = 0;         ///< For a member of an element: the member's offset in the element.
    Lease* lease = nullptr;            ///< Null if the control block lives as long as the state.
    std::uint64_t loanGeneration = 0;  ///< The reference is valid only while this equals the control block's.
    std::uint64_t removals = 0;  ///< For an element: the control block's `removals` when it last existed for certain.
    bool isOverwritten = false;  ///< See Overwrites.hpp.
};

}  // namespace lua_glue::detail
