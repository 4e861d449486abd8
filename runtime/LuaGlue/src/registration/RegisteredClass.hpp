#pragma once

#include <LuaGlue/Registration/Classes.hpp>

#include <list>
#include <string>
#include <vector>

namespace lua_glue::host {

/// The descriptor of a class that is registered at run time, with the memory that its lists point at.
struct RegisteredClass : detail::Class {
    struct Parent {
        const detail::Class* type;
        Inheritance inheritance;
    };

    std::string nameText;
    std::string pathText;
    Semantics semantics = Semantics::Identity;

    /// The direct bases. `casts` has the same order, and is what `bases` shows.
    std::vector<Parent> parents;
    std::vector<Base> casts;
    std::vector<RegisteredClass*> children;

    std::list<std::string> fieldNames;
    std::vector<Field> ownFields;
    /// `fields` shows the last. Earlier ones stay, since a getter that is running may have added a property.
    std::list<std::vector<Field>> fieldLists;

    Table table;
    Table parentTables;  ///< Of the parents that give members.
    Table ownMetamethods;
    Table metamethods;  ///< With inherited ones.
    Table ownStatics;   ///< A getter and a setter for each name.
    Table statics;      ///< With inherited ones.
};

/// The class whose table this is, or null. The caller holds the VM.
RegisteredClass* findRegistered(const Table& table);

/// Null for a generated class.
inline RegisteredClass* asRegistered(const detail::Class& type) noexcept {
    return type.castFurther ? static_cast<RegisteredClass*>(const_cast<detail::Class*>(&type)) : nullptr;
}

inline bool hasValueSemantics(const detail::Class& type) noexcept {
    return type.isValue || (asRegistered(type) && asRegistered(type)->semantics == Semantics::Value);
}

/// Lets the class's table give static properties and inherited functions.
void setClassMetatable(const RegisteredClass& type);

/// Brings the metatables of the class's objects up to date with `metamethods` and `fields`.
void updateMetatables(const RegisteredClass& type);

}  // namespace lua_glue::host
