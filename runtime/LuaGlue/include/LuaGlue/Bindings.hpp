#pragma once

// Templates that build the tables of Descriptors.hpp from C++ types, at compile time. Generated code includes this
// header.

#include <LuaGlue/Buffers.hpp>
#include <LuaGlue/Dispatch.hpp>
#include <LuaGlue/Explanation.hpp>
#include <LuaGlue/FieldAccess.hpp>
#include <LuaGlue/Module.hpp>
#include <LuaGlue/Parameters.hpp>
#include <LuaGlue/Rounded.hpp>
#include <LuaGlue/TypeName.hpp>

#include <initializer_list>

namespace lua_glue {

/// One field of a class that a script may write as a plain table, such as `x` in `{x = 1, y = 2}`.
struct PlainField {
    const char* name;
    Matcher check;
    void (*assign)(lua_State* state, int index, void* object);  ///< Reads the Lua value at `index` into the field.
    bool optional;                                              ///< The table may omit the field.
};

/// Formats a class name and its components for `tostring`, as in "Point(1.5, 2)".
LUAGLUE_API std::string describe(const char* name, std::initializer_list<double> components);
LUAGLUE_API std::string describe(const char* name, const float* components, std::size_t count);

/// Implements `__pairs` for the sequence at stack index 1: pushes an iterator over its elements, counted from 0, with
/// the iterator's state and first control value. Returns 3.
LUAGLUE_API int pushElementIterator(lua_State* state) noexcept;

namespace detail {

/// Accepts only `{}`.
LUAGLUE_API Match matchEmptyTable(lua_State* state, int index, Why* why);
/// Accepts a table that gives `fields` by name or in order, and has no other key.
LUAGLUE_API Match matchPlain(lua_State* state, int index, List<PlainField> fields, Why* why);
/// Assigns the entries of a table that has passed `matchPlain` to the fields of `object`.
LUAGLUE_API void readPlain(lua_State* state, int index, List<PlainField> fields, void* object);

/// The virtual functions of `T` that scripts implement. Empty unless `T` is a generated subclass.
template <class T>
constexpr List<Virtual> virtualsOf() {
    if constexpr (Implemented<T>) {
        return T::luaVirtuals;
    } else {
        return {};
    }
}

/// Converts a Lua value to `T` through the implicit constructor `T(From)`. As in C++, only one user-defined conversion
/// applies, so the value must itself be a `From`.
template <class T, class From>
struct Implicit {
    using Source = std::remove_cv_t<std::remove_pointer_t<std::remove_reference_t<From>>>;

    static Match check(lua_State* state, int index, Why* /*why*/) {
        if constexpr (BoundClass<Source>) {
            return object(state, index) ? Match::Implicit : Match::None;
        } else {
            const Match match = lua_glue::check<std::remove_cvref_t<From>>(state, index);
            if (match > Match::Numeric) return Match::None;
            return match == Match::Exact ? Match::Implicit : Match::Loose;
        }
    }

    static void construct(lua_State* state, int index, void* storage) {
        if constexpr (!BoundClass<Source>) {
            ::new (storage) T(readUnwrapped<std::remove_cvref_t<From>>(state, index));
        } else if constexpr (std::is_pointer_v<From>) {
            ::new (storage) T(static_cast<From>(object(state, index)));
        } else {
            ::new (storage) T(static_cast<From>(*object(state, index)));
        }
    }

    static Source* object(lua_State* state, int index) {
        return static_cast<Source*>(toObject(state, index, Bound<Source>::id, parameter<From>.writable, nullptr));
    }
};

}  // namespace detail

/// The descriptors of a parameter list, for `Overload::parameters`.
template <class... T>
inline constexpr Parameter parameters[] = {detail::parameter<T>...};

/// Describes `Parent` as a base class of `Derived`, for `Class::bases`.
template <class Derived, class Parent>
inline constexpr Base baseOf = {Bound<Parent>::id, detail::upcast<Derived, Parent>,
                                detail::downcastFrom<Derived, Parent>(), detail::destroyerThrough<Derived, Parent>(),
                                detail::virtualsOf<Derived>()};

/// Describes the implicit constructor `T(From)`, for `Class::conversions`.
template <class T, class From>
inline constexpr Conversion implicitFrom =
    detail::conversionTo<T>(detail::Implicit<T, From>::check, detail::Implicit<T, From>::construct);

/// Describes the data member `Pointer` of `T`, whose value is read as a `Type`.
template <class T, class Type, auto Pointer>
constexpr PlainField plainField(const char* name, bool optional) {
    return {name, check<Type>,
            [](lua_State* state, int index, void* object) {
                static_cast<T*>(object)->*Pointer = detail::readUnwrapped<Type>(state, index);
            },
            optional};
}

/// Describes the conversion of a plain table to a `T`. It constructs `T(Required{}...)`, and then assigns the `Fields`
/// that the table gives.
template <class T, const auto& Fields, class... Required>
inline constexpr Conversion fromPlainTable = detail::conversionTo<T>(
    [](lua_State* state, int index, Why* why) { return detail::matchPlain(state, index, Fields, why); },
    [](lua_State* state, int index, void* storage) {
        if constexpr (std::is_trivially_destructible_v<T>) {
            detail::readPlain(state, index, Fields, ::new (storage) T(Required{}...));
        } else {
            T object = T();  // A local, because nothing would destroy an object in `storage` if reading threw.
            detail::readPlain(state, index, Fields, std::addressof(object));
            ::new (storage) T(std::move(object));
        }
    });

/// Describes the conversion of `{}` to a default-constructed `T`, as in C++.
template <class T>
inline constexpr Conversion fromEmptyTable = detail::conversionTo<T>(
    detail::matchEmptyTable, [](lua_State* /*state*/, int /*index*/, void* storage) { ::new (storage) T(); });

/// Describes the bound class or enum `T`, for `Unit::types`.
template <class T>
constexpr NamedType namedType() {
    constexpr TypeId key = detail::keyOfName(TypeName<T>());
    if constexpr (BoundClass<T>) {
        return {.key = key, .id = Bound<T>::id, .nestedCount = Bound<T>::nestedCount};
    } else if constexpr (detail::Ranged<T>) {
        return {key, 0, Codec<T>::check};
    } else {
        return {key, 0, Codec<T>::check, Codec<T>::offset};
    }
}

/// The `Direct` constant for a field of type `T`. It is `Direct::No` unless `T` is a scalar with a fast path.
template <class T>
constexpr Direct directAccess() {
    if constexpr (std::is_same_v<T, float>) return Direct::Float;
    if constexpr (std::is_same_v<T, std::int32_t>) return Direct::Int32;
    if constexpr (std::is_same_v<T, std::uint32_t>) return Direct::UInt32;
    if constexpr (std::is_same_v<T, std::uint8_t>) return Direct::UInt8;
    if constexpr (std::is_same_v<T, bool>) return Direct::Boolean;
    return Direct::No;
}

/// The fast `__index` and `__newindex` metamethods of the value class `T`, for `Class::access`.
template <class T, const auto& Fields>
inline constexpr ValueAccess valueAccess = {
    detail::FieldAccess<Fields, Bound<T>::nestedCount, detail::Storage::Bare>::get,
    detail::FieldAccess<Fields, Bound<T>::nestedCount, detail::Storage::Bare>::set,
    detail::FieldAccess<Fields, Bound<T>::nestedCount, detail::Storage::Alias>::get,
    detail::FieldAccess<Fields, Bound<T>::nestedCount, detail::Storage::Alias>::set};

}  // namespace lua_glue
