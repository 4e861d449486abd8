#pragma once

// Finds a state's classes and enums by the compiler's name for them.

#include <LuaGlue/Values/Native.hpp>

#include "objects/World.hpp"

#include <memory>
#include <unordered_map>
#include <vector>

namespace lua_glue {
namespace host {
struct RegisteredClass;
}

struct detail::HostTypes {
    /// The types of the first `indexedUnits` of the world's units, by key.
    std::unordered_map<TypeId, const NamedType*> generated;
    std::size_t indexedUnits = 0;
    /// By the address of the class's table. The id of such a class is its key.
    std::unordered_map<const void*, std::shared_ptr<host::RegisteredClass>> registered;
    std::vector<std::pair<PointerResolver, OwnerResolver>> resolvers;

    static HostTypes& of(World& world);
};

namespace host {

/// Null if no open module has the type.
const NamedType* findGenerated(detail::World& world, TypeId key);
const detail::Class* findClass(detail::World& world, TypeId key);
/// Throws if the state does not know the class, or knows another one by that name.
const detail::Class& classOf(detail::World& world, const TypeInfo& type);

}  // namespace host
}  // namespace lua_glue
