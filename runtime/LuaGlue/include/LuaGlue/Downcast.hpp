#pragma once

// Gives an object to Lua as its most derived bound class.

#include <LuaGlue/Objects.hpp>

#include <type_traits>

namespace lua_glue {

/// An object with the class that Lua is to see.
struct TypedObject {
    TypeId id;
    void* object;
    void (*destroy)(void*) = nullptr;  ///< Deletes it through its base's virtual destructor, if that is public.
};

/// The rule `downcast` specializes this with `static TypedObject of(T& self)`, which then takes the place of RTTI.
template <class T>
struct Downcast {};

namespace detail {

#ifdef __cpp_rtti
template <class T>
inline constexpr bool hasRtti = std::is_polymorphic_v<T>;
#else
template <class T>
inline constexpr bool hasRtti = false;
#endif

template <class Derived, class Parent>
constexpr auto destroyerThrough() -> void (*)(void*) {
    if constexpr (std::has_virtual_destructor_v<Parent> && requires(Parent* base) { delete base; }) {
        return [](void* object) { delete static_cast<Parent*>(static_cast<Derived*>(object)); };
    } else {
        return nullptr;
    }
}

template <class Derived, class Parent>
constexpr auto downcastFrom() -> void* (*)(void*) {
#ifdef __cpp_rtti
    if constexpr (hasRtti<Parent>) {
        return [](void* base) -> void* { return dynamic_cast<Derived*>(static_cast<Parent*>(base)); };
    } else
#endif
        return nullptr;
}

/// Asks the derived classes of all open modules. Never raises.
LUAGLUE_API TypedObject findMostDerived(lua_State* state, TypeId id, void* object) noexcept;

/// `object` may be null.
template <class T>
TypedObject mostDerived(lua_State* state, T* object) {
    using Plain = std::remove_const_t<T>;
    auto* writable = const_cast<Plain*>(object);
    if constexpr (requires { Downcast<Plain>::of(*writable); }) {
        if (object) return Downcast<Plain>::of(*writable);
    } else if constexpr (hasRtti<Plain> && !std::is_final_v<Plain>) {
        if (object) return findMostDerived(state, Bound<Plain>::id, writable);
    }
    return {Bound<Plain>::id, writable};
}

}  // namespace detail

/// For `Downcast::of`: `self`, which is known to be a `Derived`, as that class or one that its own rule finds.
template <class Derived, class T>
TypedObject downcastTo(T& self) {
    auto& derived = static_cast<Derived&>(self);
    if constexpr (!std::is_same_v<Derived, T> && requires { Downcast<Derived>::of(derived); }) {
        return Downcast<Derived>::of(derived);
    } else {
        return {Bound<Derived>::id, std::addressof(derived), detail::destroyerThrough<Derived, T>()};
    }
}

}  // namespace lua_glue
