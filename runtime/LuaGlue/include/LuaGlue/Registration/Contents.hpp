#pragma once

// Tells from the type of a getter's result which parts of it are copies. A script's write to a copy would be lost, so
// the script gets a view that writes back in place of a copied container, and a copied object is read-only.

#include <LuaGlue/Registration/Functions.hpp>

namespace lua_glue::host {

/// The members of the same names in a Field.
struct Contents {
    Elements elements = Elements::None;
    std::uint8_t handleLevel = 0;
};

/// The contents of a type that may hold both `left` and `right`.
constexpr Contents operator|(Contents left, Contents right) noexcept {
    const bool isLeftNearer = right.handleLevel == 0 || (left.handleLevel != 0 && left.handleLevel < right.handleLevel);
    return {left.elements < right.elements ? right.elements : left.elements,
            isLeftNearer ? left.handleLevel : right.handleLevel};
}

/// Ends the recursion for a type that is its own `value_type`.
inline constexpr int deepestLevel = 16;

template <class T>
inline constexpr bool isVariant = false;
template <class... Alternatives>
inline constexpr bool isVariant<std::variant<Alternatives...>> = true;

template <class T, int level>
constexpr Contents contentsOf();

template <int level, template <class...> class Template, class... Parts>
constexpr Contents contentsOfParts(const Template<Parts...>* /*whole*/) {
    return (Contents{Elements::Copies} | ... | contentsOf<std::remove_cvref_t<Parts>, level>());
}

/// The contents of a `T` at `level` of a getter's result. The result itself is level 1.
template <class T, int level>
constexpr Contents contentsOf() {
    if constexpr (std::is_base_of_v<Object, T> || level == deepestLevel) {
        return {Elements::Copies, level};
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::monostate>) {
        return {Elements::Copies};
    } else if constexpr (isTuple<T> || isVariant<T> || isOptional<T>) {
        return contentsOfParts<isTuple<T> ? level + 1 : level>(static_cast<const T*>(nullptr));
    } else if constexpr (Native<T> || !requires { typename T::value_type; }) {
        // Any other codec may give the script's own object, as that of a pointer does.
        return {Native<T> ? Elements::Copies : Elements::Pointers};
    } else if constexpr (requires { typename T::mapped_type; }) {
        return contentsOf<typename T::mapped_type, level + 1>();
    } else if constexpr (requires { typename T::key_type; }) {
        return {Elements::Keys};
    } else {
        return contentsOf<typename T::value_type, level + 1>();
    }
}

/// The contents of a getter's result. `elements` is None if the script gets the result as it is.
template <class Result>
constexpr Contents contentsOfResult() {
    using Plain = std::remove_cvref_t<Result>;
    if constexpr (std::is_class_v<Plain> && !std::is_same_v<Plain, DataMember>) {
        if constexpr (Native<Plain>) {
            // With Pointers, only an object of a value class becomes read-only.
            if (!std::is_same_v<Result, Plain&>)
                return {StructTraits<Plain>::enabled ? Elements::Copies : Elements::Pointers};
        } else if constexpr (isOptional<Plain> || isVariant<Plain> || luaNameOf<Plain>() == "table") {
            if (contentsOf<Plain, 1>().handleLevel != 1) return contentsOf<Plain, 1>();
        }
    }
    return {};
}

}  // namespace lua_glue::host
