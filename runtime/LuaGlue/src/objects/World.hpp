#pragma once

// What LuaGlue keeps for one Lua state, shared by all modules in it.

#include "objects/Control.hpp"

#include <memory>
#include <unordered_map>
#include <vector>

namespace lua_glue::detail {

struct CallbackBook;
struct ShareBook;

struct World {
    std::unordered_map<TypeId, const Class*> classes;
    std::unordered_map<const void*, Control*> tracked;
    std::vector<Form*> places;  ///< This state's entries in `forms`.
    std::shared_ptr<CallbackBook> callbacks;
    std::shared_ptr<ShareBook> shares;

    Control* controls = nullptr;  ///< Newest first.
    Control* statics = nullptr;   ///< Stands for the owner of static objects, and holds links that have no owner.
    Control* dying = nullptr;
    bool destroying = false;
    std::uint64_t walks = 0;

    std::size_t nativeBytes = 0;
    std::size_t collectAt = 0;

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

    /// Runs a full collection once native memory has doubled, since Lua sees only the small handles. May run
    /// finalizers.
    void collectIfDue(lua_State* state) noexcept;
};

/// Pushes the table that the registry holds under `key`, making it with the weak `mode` if it is new. May raise.
void pushRegistryTable(lua_State* state, RegistryKey* key, const char* mode = nullptr);

}  // namespace lua_glue::detail
