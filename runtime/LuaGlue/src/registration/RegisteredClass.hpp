#pragma once

#include <LuaGlue/Registration/Classes.hpp>

#include <list>
#include <string>
#include <vector>

namespace lua_glue::host {

/// The descriptor of a class that is registered at run time. It owns the memory that the lists of `detail::Class` point
/// at.
struct RegisteredClass : detail::Class {
    struct Parent {
        const detail::Class* type;
        Inheritance inheritance;
    };

    const TypeInfo* info = nullptr;  ///< Its address identifies the class only within one shared library.
    std::string nameText;
    std::string pathText;

    /// The direct bases. `casts` is in the same order, and is the storage of `bases`.
    std::vector<Parent> parents;
    std::vector<Base> casts;
    std::vector<RegisteredClass*> children;  ///< The registered classes that derive directly from this one.

    std::list<std::string> fieldNames;
    std::vector<Field> ownFields;
    std::list<Field> staticContainers;
    /// The last vector is the storage of `fields`. Earlier ones are kept, because a running getter may add a property
    /// while its Field is in use.
    std::list<std::vector<Field>> fieldLists;

    Table table;
    Table parentTables;  ///< The tables of the bases whose members are inherited.
    Table ownMetamethods;
    Table metamethods;  ///< Own and inherited.
    Table ownStatics;   ///< For each name, a table of the getter, the setter and, for a container, its Field.
    Table statics;      ///< Own and inherited.
};

/// The registered class whose table is `table`, or null. The caller must hold the VM.
RegisteredClass* findRegistered(const Table& table);

/// `type` as a registered class, or null if it is generated.
inline RegisteredClass* asRegistered(const detail::Class& type) noexcept {
    return type.castToIndirectBase ? static_cast<RegisteredClass*>(const_cast<detail::Class*>(&type)) : nullptr;
}

/// Gives the class's table a metatable that provides static properties and inherited functions.
void setClassMetatable(const RegisteredClass& type);

/// Updates the metatables of the class's objects from `metamethods` and `fields`.
void updateMetatables(const RegisteredClass& type);

}  // namespace lua_glue::host
