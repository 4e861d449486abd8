#pragma once

// Finds the most derived bound class of an object, so that Lua sees that class and not the static type.

#include <LuaGlue/Objects.hpp>

#include <type_traits>

namespace lua_glue {

/// An object's address, with the class as which Lua will see it.
struct TypedObject {
    TypeId id;
    void* object;
    /// Deletes the object through its base's virtual destructor. Null unless that is public.
    void (*destroy)(void*) = nullptr;
};

/// Finds the dynamic class of a `T` without RTTI. The `downcast` rule specializes it with `static TypedObject of(T&
/// self)`.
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

/// Tries a dynamic_cast of `object`, whose class is `id`, to each derived class that an open module binds. Raises no
/// Lua error.
LUAGLUE_API TypedObject findMostDerived(lua_State* state, TypeId id, void* object) noexcept;

/// Returns `object` as its most derived bound class, by its Downcast rule or else by RTTI. `object` may be null.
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

/// For use in `Downcast::of`. Returns `self`, which must be a `Derived`, as that class. If `Derived` has a Downcast
/// rule too, that rule continues the search.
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
