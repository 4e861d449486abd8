#pragma once

// Classes, their members and enums, registered at run time.

#include <LuaGlue/Registration/Functions.hpp>

namespace lua_glue {

/// The table of a registered class's functions.
template <class T>
class Class : public Table {
public:
    using Table::Table;
};

template <class T>
struct Codec<Class<T>> : Codec<Table> {};

namespace host {

enum class Semantics : bool { Identity, Value };
enum class Inheritance : bool { CastOnly, Members };
/// A member is a data member of a bound class; any other attribute counts as a property.
enum class Placement : std::uint8_t { Property, Member, Static };

LUAGLUE_API Table bindClass(const Table& module, std::string_view name, const TypeInfo& type, Semantics semantics);
LUAGLUE_API void bindBase(const Table& type, const TypeInfo& derived, const TypeInfo& base, void* (*cast)(void*),
                          Inheritance inheritance);
/// `setter` is null for a property that is read-only.
LUAGLUE_API void bindProperty(const Table& type, std::string_view name, Placement placement, Binding getter,
                              Binding* setter);
LUAGLUE_API void bindMetamethod(const Table& type, std::string_view name, Binding binding);

// Only declared: the class that a table is known to stand for.
template <class T>
T* classOfTable(const Class<T>&);
void* classOfTable(const Table&);

template <class Owner>
using SelfOf = std::remove_pointer_t<decltype(classOfTable(std::declval<const Owner&>()))>;

template <class Self, class Getter, class... Setter>
void bindAccessors(const Table& type, std::string_view name, Placement placement, Getter&& getter, Setter&&... setter) {
    static_assert(sizeof...(Setter) <= 1, "a property has a getter, and at most a setter besides");
    Binding get = makeBinding<Self>(std::forward<Getter>(getter));
    if constexpr (sizeof...(Setter) == 0) {
        bindProperty(type, name, placement, std::move(get), nullptr);
    } else {
        Binding set = makeBinding<Self>(std::forward<Setter>(setter)...);
        bindProperty(type, name, placement, std::move(get), &set);
    }
}

/// Whether a script may assign to a variable of type `T`. A view would outlive the script's string.
template <class T>
concept Assignable =
    std::is_copy_assignable_v<T> && !std::is_same_v<T, std::string_view> && !std::is_same_v<T, const char*>;

}  // namespace host

/// Stores the class's table in `module`. Binding a class again gives the same table.
template <class T>
Class<T> BindClass(const Table& module, std::string_view name) {
    static_assert(host::Native<T>, "this class converts to a plain Lua value: derive its Codec from NativeCodec");
    return host::bindClass(module, name, host::typeInfo<T>, host::Semantics::Identity);
}

/// Repeating a name adds an overload. `new` is the name of a constructor.
template <class Owner, class Callable, class... Options>
void BindCallable(const Owner& table, std::string_view name, Callable&& callable, Options&&... options) {
    if constexpr (std::is_convertible_v<Callable, lua_CFunction>) {
        static_assert(sizeof...(Options) == 0, "a lua_CFunction reads its own arguments, so it takes no options");
        Table(table).raw_set(name, host::rawFunctionOf(callable));
    } else {
        host::bindOverload(table, name,
                           host::makeBinding<host::SelfOf<Owner>>(std::forward<Callable>(callable),
                                                                  std::forward<Options>(options)...));
    }
}

template <class Callable, class... Options>
void BindFunction(const Table& table, std::string_view name, Callable&& callable, Options&&... options) {
    BindCallable(table, name, std::forward<Callable>(callable), std::forward<Options>(options)...);
}

template <class T, class Callable, class... Options>
void BindMethod(const Class<T>& type, std::string_view name, Callable&& callable, Options&&... options) {
    BindCallable(type, name, std::forward<Callable>(callable), std::forward<Options>(options)...);
}

template <class Callable, class... Options>
void BindFactory(const Table& type, Callable&& factory, Options&&... options) {
    BindCallable(type, "new", std::forward<Callable>(factory), std::forward<Options>(options)...);
}

template <class T, class... Parameters, class... Options>
void BindConstructor(const Table& type, Options&&... options) {
    const auto construct = [](Parameters... arguments) {
        if constexpr (std::is_constructible_v<T, Parameters...>) {
            return std::unique_ptr<T>(new T(std::forward<Parameters>(arguments)...));
        } else {
            return std::unique_ptr<T>(new T{std::forward<Parameters>(arguments)...});
        }
    };
    BindFactory(type, construct, std::forward<Options>(options)...);
}

/// BindClass for a class that is copied like a number.
template <class T>
Class<T> BindStruct(const Table& module, std::string_view name) {
    static_assert(StructTraits<T>::enabled, "specialize lua_glue::StructTraits, for example from IndependentValue");
    static_assert(host::Native<T>, "this class converts to a plain Lua value: derive its Codec from NativeCodec");
    Class<T> type = host::bindClass(module, name, host::typeInfo<T>, host::Semantics::Value);
    // Engines pass a table of what they have copied already, which a struct has no use for.
    BindCallable(type, "copy", [](const T& value, const Arguments& /*rest*/) { return T(value); });
    BindCallable(type, "deepcopy",
                 [](const T& value, const Arguments& /*rest*/) -> T { return StructTraits<T>::DeepCopy(value); });
    type.raw_set("__copy", type.raw_get("copy"));
    type.raw_set("__deepcopy", type.raw_get("deepcopy"));
    return type;
}

/// Makes a `Derived` pass for a `Base`, and gives it the members of that.
template <class Derived, class Base>
void BindBase(const Table& type) {
    host::bindBase(type, host::typeInfo<Derived>, host::typeInfo<Base>, detail::upcast<Derived, Base>,
                   host::Inheritance::Members);
}

/// Makes a `Derived` pass for a `Base`.
template <class Derived, class Base>
void BindCast(const Table& type) {
    host::bindBase(type, host::typeInfo<Derived>, host::typeInfo<Base>, detail::upcast<Derived, Base>,
                   host::Inheritance::CastOnly);
}

template <class Owner, class Getter, class... Setter>
void BindProperty(const Owner& type, std::string_view name, Getter&& getter, Setter&&... setter) {
    host::bindAccessors<host::SelfOf<Owner>>(type, name, host::Placement::Property, std::forward<Getter>(getter),
                                             std::forward<Setter>(setter)...);
}

template <class Getter, class... Setter>
void BindStaticProperty(const Table& type, std::string_view name, Getter&& getter, Setter&&... setter) {
    host::bindAccessors<void>(type, name, host::Placement::Static, std::forward<Getter>(getter),
                              std::forward<Setter>(setter)...);
}

template <class Owner, class T, class Declaring>
void BindAttr(const Owner& type, std::string_view name, T Declaring::* member) {
    static_assert(!std::is_function_v<T>, "BindAttr takes a data member: use BindProperty or BindMethod");
    using Self = host::Receiver<host::SelfOf<Owner>, Declaring>;
    const auto get = [member](const Self& self) -> decltype(auto) {
        if constexpr (host::Native<T> && !std::is_const_v<T>) {
            return host::DataMember{&host::typeInfo<T>, std::addressof(self.*member), false};
        } else {
            return (self.*member);
        }
    };
    if constexpr (!host::Assignable<T>) {
        BindProperty(type, name, get);
    } else if constexpr (host::Native<T>) {
        host::bindAccessors<void>(type, name, host::Placement::Member, get, [member](Self& self, const T& value) {
            self.*member = value;
            return host::DataMember{&host::typeInfo<T>, std::addressof(self.*member), true};
        });
    } else {
        BindProperty(type, name, get, [member](Self& self, const T& value) { self.*member = value; });
    }
}

template <class T>
void BindStaticAttr(const Table& type, std::string_view name, T* variable) {
    const auto get = [variable]() -> T& { return *variable; };
    if constexpr (host::Assignable<T>) {
        BindStaticProperty(type, name, get, [variable](const T& value) { *variable = value; });
    } else {
        BindStaticProperty(type, name, get);
    }
}

/// `__index` and `__newindex` get only the keys that are no member.
template <class Owner, class Callable, class... Options>
void BindMetamethod(const Owner& type, std::string_view name, Callable&& callable, Options&&... options) {
    host::bindMetamethod(
        type, name,
        host::makeBinding<host::SelfOf<Owner>>(std::forward<Callable>(callable), std::forward<Options>(options)...));
}

template <class T>
Table BindEnum(const Table& module, std::string_view name,
               std::initializer_list<std::pair<std::string_view, T>> enumerators) {
    Table table = host::makeTable(module.content().state, 0, static_cast<int>(enumerators.size()), {});
    for (const auto& [key, value] : enumerators) table.raw_set(key, value);
    module.raw_set(name, table);
    return table;
}

}  // namespace lua_glue
