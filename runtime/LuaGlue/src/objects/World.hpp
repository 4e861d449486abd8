#pragma once

// The data that LuaGlue keeps for each Lua state, which all modules in the state share.

#include "objects/Busy.hpp"
#include "objects/Control.hpp"
#include "objects/OwnerTable.hpp"
#include "objects/QuickStack.hpp"
#include "objects/SpareBlocks.hpp"

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

namespace lua_glue::detail {

struct HostTypes;
struct HostLoans;
struct CallbackRegistry;
struct SharedObjects;

/// The overloads of one function from `first` to `last`. There are none if `first` is null, and a null `last` stands
/// for the function's last.
struct Shortlist {
    const Overload* first = nullptr;
    const Overload* last = nullptr;
};

struct World {
    std::unordered_map<TypeId, const Class*> classes;
    mutable std::array<const Class*, 128> recentClasses{};  ///< A cache of `classes`, by the low bits of the id.
    std::array<std::pair<std::uint64_t, Shortlist>, 256> shortlists{};  ///< The cache of `shortlistOf`.
    std::array<const Form*, 256> recentForms{};  ///< Entries of the form cache, by which `setForm` skips the registry.
    const Table* identities = nullptr;  ///< The identity cache of References.hpp, which the registry keeps alive.
    OwnerTable owners;
    SpareBlocks spareBlocks;
    std::vector<Control*> spareHeld;  ///< Empty storage that one BusyScope leaves to the next.
    /// For each base class, the derived classes that dynamic_cast can detect, most derived first.
    std::unordered_map<TypeId, std::vector<std::pair<const Class*, const Base*>>> derivedClasses;
    /// Control blocks by their object's address. `findObject` fills it lazily, so that creating an object stays cheap.
    std::map<std::uintptr_t, Control*> objects;
    std::vector<Form*> formCacheEntries;  ///< This state's entries in the form cache.
    std::shared_ptr<CallbackRegistry> callbacks;
    std::shared_ptr<SharedObjects> shares;
    std::vector<const Unit*> units;  ///< The units of all open modules.
    std::shared_ptr<HostTypes> hostTypes;
    std::shared_ptr<HostLoans> hostLoans;

    IntrusiveList<Control, &Control::inWorld> controls;  ///< All live control blocks, newest first.
    Control* statics = nullptr;    ///< Acts as the owner of static objects, and holds the links that no object holds.
    Control* dying = nullptr;      ///< The queue of blocks that have lost their last use.
    Control* idleLoans = nullptr;  ///< The `CallbackLoans` blocks that no callback is using.
    bool defersDestruction =
        false;  ///< Set while destructors or a real-time callback run. Dying blocks then stay queued.
    /// A holder has lost its last use that is not a link, so `collectCycles` has work.
    bool mayHaveCycles = false;
    /// Whether `endNativeReferences` may have work: a volatile reference, or a writable one to a static object, may
    /// exist.
    bool mayHaveNativeReferences = false;
    std::uint64_t traversal = 0;  ///< Numbers the traversals of the link graph; see `Control::lastTraversal`.

    IntrusiveList<BusyScope, &BusyScope::inPending> pendingScopes;
    /// The blocks that have holders but not `Control::MayBeBusy`. A scope that becomes pending sets that flag on them
    /// all.
    IntrusiveList<Control, &Control::inFastPathTargets> fastPathTargets;

    std::size_t nativeBytes = 0;   ///< The estimated native memory of all objects.
    std::size_t collectAt = 0;     ///< The value of `nativeBytes` that triggers a full collection.
    std::size_t headroom = 0;      ///< How far `collectAt` lies above twice the live native memory.
    std::size_t unpaidCharge = 0;  ///< Bytes that `chargeCollector` has not yet reported to Lua.

    /// The world of `state`. Null before the first module opens, and once the state is closing. Raises no Lua error.
    static World* find(lua_State* state) noexcept;
    /// Like `find`, but throws instead of returning null.
    static World& of(lua_State* state);
    /// Returns the world of `state`, and creates it if necessary. May raise a Lua error or throw.
    static World& open(lua_State* state);

    [[nodiscard]] const Class* findClass(TypeId id) const noexcept;
    /// Throws if no open module binds the class.
    [[nodiscard]] const Class& classOf(TypeId id) const;
    void addClass(const Class& type);

    /// The control block of the object that contains `address`, among those that Lua owns or shares and their children.
    /// Null if there is none.
    [[nodiscard]] Control* findObject(const void* address);
    /// Removes `control` from the index of `findObject`. Call it before the block loses its object or its last use.
    void forgetAddress(const Control& control) noexcept;

    /// Runs a full collection when native memory has doubled, since Lua's own pacing sees only the small handles. May
    /// run finalizers.
    void collectIfDue(lua_State* state) noexcept;

    /// Paces Lua's collector as if `bytes` more had been allocated. May run finalizers.
    void chargeCollector(lua_State* state, std::size_t bytes) noexcept;
};

/// Runs full collections until `isClear(control)` holds, for a call that an unreachable holder would otherwise make
/// fail. Gives up after three, and returns whether the condition holds. The finalizers may close any handle. May throw;
/// raises no Lua error.
bool collectUntil(lua_State* state, Control& control, const std::function<bool(const Control&)>& isClear);

/// Pushes a new table whose `__mode` is `mode`. A null `mode` gives an ordinary table. May raise a Lua error.
void pushNewTable(lua_State* state, const char* mode, int arraySize = 0);

/// Pushes the table that the registry holds under `key`. If there is none, creates it as `pushNewTable` does. May raise
/// a Lua error.
void pushRegistryTable(lua_State* state, RegistryKey* key, const char* mode = nullptr);

}  // namespace lua_glue::detail
