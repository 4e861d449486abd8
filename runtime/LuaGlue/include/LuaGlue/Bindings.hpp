#pragma once

// Builds descriptors from C++ types, at compile time. Generated code includes this.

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

/// One field of a class that a plain table converts to.
struct PlainField {
    const char* name;
    Matcher check;
    void (*assign)(lua_State* state, int index, void* object);
    bool optional;
};

/// A class as text, such as "Point(1.5, 2)".
LUAGLUE_API std::string describe(const char* name, std::initializer_list<double> components);
LUAGLUE_API std::string describe(const char* name, const float* components, std::size_t count);

/// For `__pairs` of the object at index 1: pushes what gives its elements from index 0 on, and returns 3.
LUAGLUE_API int pushElementIterator(lua_State* state) noexcept;

namespace detail {

LUAGLUE_API Match matchEmptyTable(lua_State* state, int index, Why* why);
LUAGLUE_API Match matchPlain(lua_State* state, int index, List<PlainField> fields, Why* why);
LUAGLUE_API void readPlain(lua_State* state, int index, List<PlainField> fields, void* object);

template <class T>
constexpr List<Virtual> virtualsOf() {
    if constexpr (Implemented<T>) {
        return T::luaVirtuals;
    } else {
        return {};
    }
}

/// An implicit constructor of `T`. As in C++, its own argument takes no further conversion.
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
            ::new (storage) T(readUnmarked<std::remove_cvref_t<From>>(state, index));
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

template <class... T>
inline constexpr Parameter parameters[] = {detail::parameter<T>...};

template <class Derived, class Parent>
inline constexpr Base baseOf = {Bound<Parent>::id, detail::upcast<Derived, Parent>,
                                detail::downcastFrom<Derived, Parent>(), detail::destroyerThrough<Derived, Parent>(),
                                detail::virtualsOf<Derived>()};

template <class T, class From>
inline constexpr Conversion implicitFrom =
    detail::conversionTo<T>(detail::Implicit<T, From>::check, detail::Implicit<T, From>::construct);

template <class T, class Type, auto Pointer>
constexpr PlainField plainField(const char* name, bool optional) {
    return {name, check<Type>,
            [](lua_State* state, int index, void* object) {
                static_cast<T*>(object)->*Pointer = detail::readUnmarked<Type>(state, index);
            },
            optional};
}

/// Converts a table of `Fields` to a `T`, starting from a `T` whose constructor gets a zero of each of `Required`.
template <class T, const auto& Fields, class... Required>
inline constexpr Conversion fromPlainTable = detail::conversionTo<T>(
    [](lua_State* state, int index, Why* why) { return detail::matchPlain(state, index, Fields, why); },
    [](lua_State* state, int index, void* storage) {
        if constexpr (std::is_trivially_destructible_v<T>) {
            detail::readPlain(state, index, Fields, ::new (storage) T(Required{}...));
        } else {
            T object = T();  // Reading may throw, and then nothing destroys what is in `storage`.
            detail::readPlain(state, index, Fields, std::addressof(object));
            ::new (storage) T(std::move(object));
        }
    });

/// Converts `{}` to the default `T`, as C++ does.
template <class T>
inline constexpr Conversion fromEmptyTable = detail::conversionTo<T>(
    detail::matchEmptyTable, [](lua_State* /*state*/, int /*index*/, void* storage) { ::new (storage) T(); });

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

template <class T>
constexpr Direct directAccess() {
    if constexpr (std::is_same_v<T, float>) return Direct::Float;
    if constexpr (std::is_same_v<T, std::int32_t>) return Direct::Int32;
    if constexpr (std::is_same_v<T, std::uint32_t>) return Direct::UInt32;
    if constexpr (std::is_same_v<T, std::uint8_t>) return Direct::UInt8;
    if constexpr (std::is_same_v<T, bool>) return Direct::Boolean;
    return Direct::No;
}

template <class T, const auto& Fields>
inline constexpr ValueAccess valueAccess = {
    detail::FieldAccess<Fields, Bound<T>::nestedCount, detail::Storage::Bare>::get,
    detail::FieldAccess<Fields, Bound<T>::nestedCount, detail::Storage::Bare>::set,
    detail::FieldAccess<Fields, Bound<T>::nestedCount, detail::Storage::Alias>::get,
    detail::FieldAccess<Fields, Bound<T>::nestedCount, detail::Storage::Alias>::set};

}  // namespace lua_glue
