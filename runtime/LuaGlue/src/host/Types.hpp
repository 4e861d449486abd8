#pragma once

// Finds a state's bound classes and enums by their C++ type name.

#include <LuaGlue/Values/Native.hpp>

#include "objects/World.hpp"

#include <memory>
#include <unordered_map>
#include <vector>

namespace lua_glue {
namespace host {
struct RegisteredClass;
}

/// The value API's index of the types of one world.
struct detail::HostTypes {
    /// The types of generated modules by key. It covers the first `indexedUnits` of the world's units.
    std::unordered_map<TypeId, const NamedType*> generated;
    std::size_t indexedUnits = 0;
    /// The classes registered at run time, by the address of their table. The id of such a class equals its key.
    std::unordered_map<const void*, std::shared_ptr<host::RegisteredClass>> registered;
    std::vector<std::pair<PointerResolver, OwnerResolver>> resolvers;

    static HostTypes& of(World& world);
};

namespace host {

/// The generated class or enum with the given key, or null if no open module has it.
const NamedType* findGenerated(detail::World& world, TypeId key);
/// The generated or registered class with the given key, or null.
const detail::Class* findClass(detail::World& world, TypeId key);
/// The class `type`. Throws if it is not bound, or the bound class of that name has another size.
const detail::Class& classOf(detail::World& world, const TypeInfo& type);

}  // namespace host
}  // namespace lua_glue
