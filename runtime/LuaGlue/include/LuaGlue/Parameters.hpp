#pragma once

// Describes a C++ parameter to `dispatch`, for generated code and for functions that are registered at run time.

#include <LuaGlue/Call.hpp>
#include <LuaGlue/Strings.hpp>

namespace lua_glue::detail {

template <class T>
constexpr Conversion conversionTo(Matcher check, void (*construct)(lua_State*, int, void*)) {
    if constexpr (std::is_trivially_destructible_v<T>) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
        return {check, construct, nullptr, sizeof(T), alignof(T)};
    } else {
        return {check, construct, destruct<T>, sizeof(T), alignof(T)};
    }
}

template <class T>
void constructRead(lua_State* state, int index, void* storage) {
    ::new (storage) T(read<T>(state, index));
}

template <class T>
inline constexpr Conversion codecConversion = conversionTo<T>(check<T>, constructRead<T>);

template <class T>
constexpr Parameter describeParameter() {
    using Target = std::remove_pointer_t<std::remove_reference_t<T>>;
    using Plain = std::remove_cvref_t<T>;
    if constexpr (BoundClass<std::remove_cv_t<Target>>) {
        using Type = Bound<std::remove_cv_t<Target>>;
        constexpr bool indirect = std::is_pointer_v<Plain> || std::is_reference_v<T>;
        return {Type::isValue ? Kind::Value : Kind::Object,
                indirect && !std::is_const_v<Target>,
                std::is_pointer_v<Plain>,
                Type::nestedCount,
                false,
                Type::id};
    } else if constexpr (std::is_same_v<Plain, bool>) {
        return {Kind::Boolean};
    } else if constexpr (std::is_floating_point_v<Plain>) {
        return {Kind::Number};
    } else if constexpr (Ranged<Plain>) {
        return {.kind = Kind::Integer,
                .wraps = Codec<Plain>::wraps,
                .low = Codec<Plain>::low,
                .high = Codec<Plain>::high,
                .rounds = Codec<Plain>::rounds};
    } else {
        constexpr bool isText = std::is_base_of_v<TextCodec, Codec<Plain>> || std::is_same_v<Plain, const char*>;
        return {.kind = Kind::Custom, .conversion = &codecConversion<Plain>, .isText = isText};
    }
}

/// The descriptor of a parameter of type `T`.
template <class T>
inline constexpr Parameter parameter = describeParameter<T>();

template <class Derived, class Parent>
void* upcast(void* object) {
    return static_cast<Parent*>(static_cast<Derived*>(object));
}

}  // namespace lua_glue::detail
