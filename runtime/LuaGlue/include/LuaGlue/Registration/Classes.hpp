#pragma once

// Registers classes, their members and enums at run time. docs/registration.md is the guide.
//
// A function's trailing `options` are those of Options.hpp. On failure, these functions throw a std::exception.

#include <LuaGlue/Registration/Contents.hpp>

namespace lua_glue {

/// The Lua table of a class that BindClass or BindStruct has registered. It holds the class's functions.
template <class T>
class Class : public Table {
public:
    using Table::Table;
};

template <class T>
struct Codec<Class<T>> : Codec<Table> {};

namespace host {

/// Whether scripts share an object, or copy it like a number.
enum class Semantics : bool { Identity, Value };
/// Whether a derived class only converts to its base, or also inherits its members.
enum class Inheritance : bool { CastOnly, Members };
/// What kind of attribute is bound. Member is a data member whose type is a bound class. Any other attribute of an
/// object is a Property.
enum class Placement : std::uint8_t { Property, Member, Static };

LUAGLUE_API Table bindClass(const Table& module, std::string_view name, const TypeInfo& type, Semantics semantics);
LUAGLUE_API void bindBase(const Table& type, const TypeInfo& derived, const TypeInfo& base, void* (*cast)(void*),
                          Inheritance inheritance);
/// Binds an attribute. `setter` is null if it is read-only.
LUAGLUE_API void bindProperty(const Table& type, std::string_view name, Placement placement, Contents contents,
                              Binding getter, Binding* setter);
LUAGLUE_API void bindMetamethod(const Table& type, std::string_view name, Binding binding);

// Declared only for SelfOf, which is `T` for a `Class<T>`, and void for any other table.
template <class T>
T* classOfTable(const Class<T>&);
void* classOfTable(const Table&);

template <class Owner>
using SelfOf = std::remove_pointer_t<decltype(classOfTable(std::declval<const Owner&>()))>;

template <class Self, class Getter, class... Setter>
void bindAccessors(const Table& type, std::string_view name, Placement placement, Getter&& getter, Setter&&... setter) {
    static_assert(sizeof...(Setter) <= 1, "a property has a getter, and at most a setter besides");
    using Traits = decltype(traitsOf<Self>(std::declval<std::decay_t<Getter>>()));
    using Result = typename Traits::Returned;
    if constexpr (isTuple<std::remove_cvref_t<Result>>) {
        bindAccessors<Self>(type, name, placement, Traits::withOneResult(std::forward<Getter>(getter)),
                            std::forward<Setter>(setter)...);
    } else if constexpr (sizeof...(Setter) == 0) {
        bindProperty(type, name, placement, contentsOfResult<Result>(), makeBinding<Self>(std::forward<Getter>(getter)),
                     nullptr);
    } else {
        Binding set = makeBinding<Self>(std::forward<Setter>(setter)...);
        bindProperty(type, name, placement, contentsOfResult<Result>(), makeBinding<Self>(std::forward<Getter>(getter)),
                     &set);
    }
}

/// Whether a script may assign to a variable of type `T`. A string view or pointer is read-only, because it would
/// outlive the script's string.
template <class T>
concept Assignable =
    std::is_copy_assignable_v<T> && !std::is_same_v<T, std::string_view> && !std::is_same_v<T, const char*>;

}  // namespace host

/// Registers the class `T`, stores its table in `module[name]`, and returns the table. Registering a class again
/// returns the same table.
template <class T>
Class<T> BindClass(const Table& module, std::string_view name) {
    static_assert(host::Native<T>, "this class converts to a plain Lua value: derive its Codec from NativeCodec");
    return host::bindClass(module, name, host::typeInfo<T>, host::Semantics::Identity);
}

/// Binds a function, a member function or a function object as `table[name]`. Binding a name again adds an overload, or
/// replaces the one with the same parameters. A function named `new` is a constructor.
template <class Owner, class Callable, class... Options>
void BindCallable(const Owner& table, std::string_view name, Callable&& callable, Options&&... options) {
    if constexpr (std::is_convertible_v<Callable, lua_CFunction>) {
        static_assert(sizeof...(Options) == 0, "a lua_CFunction reads its own arguments, so it takes no options");
        Table(table).raw_set(name, static_cast<lua_CFunction>(callable));
    } else {
        host::bindOverload(table, name,
                           host::makeBinding<host::SelfOf<Owner>>(std::forward<Callable>(callable),
                                                                  std::forward<Options>(options)...));
    }
}

/// BindCallable for a free function.
template <class Callable, class... Options>
void BindFunction(const Table& table, std::string_view name, Callable&& callable, Options&&... options) {
    BindCallable(table, name, std::forward<Callable>(callable), std::forward<Options>(options)...);
}

/// BindCallable for a method: a member function, or a callable whose first parameter is the object.
template <class T, class Callable, class... Options>
void BindMethod(const Class<T>& type, std::string_view name, Callable&& callable, Options&&... options) {
    BindCallable(type, name, std::forward<Callable>(callable), std::forward<Options>(options)...);
}

/// Binds `factory`, which returns a new object, as an overload of the class's `new`.
template <class Callable, class... Options>
void BindFactory(const Table& type, Callable&& factory, Options&&... options) {
    BindCallable(type, "new", std::forward<Callable>(factory), std::forward<Options>(options)...);
}

/// Binds the constructor `T(Parameters...)` as an overload of the class's `new`. An aggregate is initialized with
/// braces.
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

/// BindClass for a class with value semantics, which also gets the methods `copy` and `deepcopy`. `StructTraits<T>`
/// must be specialized.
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

/// Lets a `Derived` be passed as a `Base`, and makes it inherit the members of `Base`. `type` is the table of
/// `Derived`.
template <class Derived, class Base>
void BindBase(const Table& type) {
    host::bindBase(type, host::typeInfo<Derived>, host::typeInfo<Base>, detail::upcast<Derived, Base>,
                   host::Inheritance::Members);
}

/// Lets a `Derived` be passed as a `Base`, without inheriting any members. `type` is the table of `Derived`.
template <class Derived, class Base>
void BindCast(const Table& type) {
    host::bindBase(type, host::typeInfo<Derived>, host::typeInfo<Base>, detail::upcast<Derived, Base>,
                   host::Inheritance::CastOnly);
}

/// Binds `object.name` to a getter and an optional setter. Both take the object as their first parameter. A container
/// is read as a view that writes each change back through the setter. A copy of a value or a struct is read-only, since
/// a change to it would be lost.
template <class Owner, class Getter, class... Setter>
void BindProperty(const Owner& type, std::string_view name, Getter&& getter, Setter&&... setter) {
    host::bindAccessors<host::SelfOf<Owner>>(type, name, host::Placement::Property, std::forward<Getter>(getter),
                                             std::forward<Setter>(setter)...);
}

/// Binds `Class.name` to a getter and an optional setter, which take no object.
template <class Getter, class... Setter>
void BindStaticProperty(const Table& type, std::string_view name, Getter&& getter, Setter&&... setter) {
    host::bindAccessors<void>(type, name, host::Placement::Static, std::forward<Getter>(getter),
                              std::forward<Setter>(setter)...);
}

/// Binds a data member as `object.name`. It is read-only if it cannot be assigned. A member whose type is a bound class
/// is read as a reference into the object, and a container as a view that writes each change back.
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
        host::bindAccessors<void>(type, name, host::Placement::Property, get);
    } else if constexpr (host::Native<T>) {
        host::bindAccessors<void>(type, name, host::Placement::Member, get, [member](Self& self, const T& value) {
            self.*member = value;
            return host::DataMember{&host::typeInfo<T>, std::addressof(self.*member), true};
        });
    } else {
        host::bindAccessors<void>(type, name, host::Placement::Property, get,
                                  [member](Self& self, const T& value) { self.*member = value; });
    }
}

/// Binds `*variable` as `Class.name`. The variable must outlive the state.
template <class T>
void BindStaticAttr(const Table& type, std::string_view name, T* variable) {
    const auto get = [variable]() -> T& { return *variable; };
    if constexpr (host::Assignable<T>) {
        host::bindAccessors<void>(type, name, host::Placement::Static, get,
                                  [variable](const T& value) { *variable = value; });
    } else {
        host::bindAccessors<void>(type, name, host::Placement::Static, get);
    }
}

/// Binds a metamethod, such as `__add`, for the class's objects. `__index` and `__newindex` are called only for keys
/// that are not members. LuaGlue reserves `__gc`, `__close`, `__metatable`, `__mode` and `__name`.
template <class Owner, class Callable, class... Options>
void BindMetamethod(const Owner& type, std::string_view name, Callable&& callable, Options&&... options) {
    host::bindMetamethod(
        type, name,
        host::makeBinding<host::SelfOf<Owner>>(std::forward<Callable>(callable), std::forward<Options>(options)...));
}

/// Stores a table of `enumerators` in `module[name]`, and returns it.
template <class T>
Table BindEnum(const Table& module, std::string_view name,
               std::initializer_list<std::pair<std::string_view, T>> enumerators) {
    Table table = host::makeTable(module.content().state, 0, static_cast<int>(enumerators.size()), {});
    for (const auto& [key, value] : enumerators) table.raw_set(key, value);
    module.raw_set(name, table);
    return table;
}

}  // namespace lua_glue
