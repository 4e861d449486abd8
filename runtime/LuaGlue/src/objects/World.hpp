#pragma once

// What LuaGlue keeps for one Lua state, shared by all modules in it.

#include "objects/Busy.hpp"
#include "objects/Control.hpp"

#include <memory>
#include <unordered_map>
#include <vector>

namespace lua_glue::detail {

struct HostTypes;
struct LentObjects;
struct CallbackRegistry;
struct SharedObjects;

struct World {
    std::unordered_map<TypeId, const Class*> classes;
    /// By base, the classes that RTTI can tell, the most derived first.
    std::unordered_map<TypeId, std::vector<std::pair<const Class*, const Base*>>> derivedClasses;
    /// By where the object starts. Filled by `findObject`, so that making an object does not pay for it.
    std::map<std::uintptr_t, Control*> objects;
    std::vector<Form*> places;  ///< This state's entries in `forms`.
    std::shared_ptr<CallbackRegistry> callbacks;
    std::shared_ptr<SharedObjects> shares;
    std::vector<const Unit*> units;  ///< Of the open modules.
    std::shared_ptr<HostTypes> hostTypes;
    std::shared_ptr<LentObjects> lent;

    IntrusiveList<Control, &Control::inWorld> controls;
    Control* statics = nullptr;  ///< Stands for the owner of static objects, and holds links that have no owner.
    Control* dying = nullptr;
    Control* idleLoans = nullptr;  ///< The Scoped blocks that no callback is using.
    bool destroying = false;
    bool mayHaveCycles = false;
    /// Some reference may be to an object that native code manages: a volatile one, or a writable static one.
    bool mayHaveNativeReferences = false;
    std::uint64_t walks = 0;

    IntrusiveList<BusyScope, &BusyScope::inPending> pendingScopes;
    /// The blocks that have holders and not `Control::Linked`. Empty while a scope is pending.
    IntrusiveList<Control, &Control::inShortcuts> shortcuts;

    std::size_t nativeBytes = 0;
    std::size_t collectAt = 0;
    std::size_t headroom = 0;  ///< How far `collectAt` lies beyond twice the live native memory.
    std::size_t unpaidCharge = 0;

    /// Null before the first module opens and once the state is closing. Never raises.
    static World* find(lua_State* state) noexcept;
    /// Throws where `find` gives null.
    static World& of(lua_State* state);
    /// Makes the world if it is new. May raise or throw.
    static World& open(lua_State* state);

    [[nodiscard]] const Class* findClass(TypeId id) const noexcept;
    /// Throws if no open module binds the class.
    [[nodiscard]] const Class& classOf(TypeId id) const;
    void addClass(const Class& type);

    /// The block of the object that Lua owns or shares and that `address` is in, or null.
    [[nodiscard]] Control* findObject(const void* address);
    /// To be called before a block loses its object or its last use.
    void forgetAddress(const Control& control) noexcept;

    /// Runs a full collection once native memory has doubled, since Lua sees only the small handles. May run
    /// finalizers.
    void collectIfDue(lua_State* state) noexcept;

    /// Paces Lua's collector as if `bytes` more had been allocated. May run finalizers.
    void chargeCollector(lua_State* state, std::size_t bytes) noexcept;
};

/// For a call that garbage may stand in the way of: collects until `isClear(control)` holds or no garbage is left, and
/// returns whether it holds. Runs finalizers, which may close any handle. Throws; never raises.
bool collectUntil(lua_State* state, Control& control, const std::function<bool(const Control&)>& isClear);

/// Pushes a table with the weak `mode`, which may be null. May raise.
void pushNewTable(lua_State* state, const char* mode, int arraySize = 0);

/// Pushes the table that the registry holds under `key`, making it with the weak `mode` if it is new. May raise.
void pushRegistryTable(lua_State* state, RegistryKey* key, const char* mode = nullptr);

}  // namespace lua_glue::detail
