#pragma once

// Pointers to bound objects: shared, unique, and raw ones inside containers.

#include <LuaGlue/Call.hpp>

#include <memory>

namespace lua_glue {
namespace detail {

/// Accepts an object that Lua owns or shares, or a member of one.
LUAGLUE_API Match matchShared(lua_State* state, int index, TypeId id, bool writable, Why* why);
/// From then on, Lua shares the object with native code.
LUAGLUE_API std::shared_ptr<void> share(lua_State* state, int index, TypeId id);

/// Accepts an object that Lua alone owns and, if `exact`, only of the class itself.
LUAGLUE_API Match matchOwned(lua_State* state, int index, TypeId id, bool exact, Why* why);
/// Takes the object from Lua, whose handles are then closed.
LUAGLUE_API void* takeOwned(lua_State* state, int index, TypeId id, bool exact);
/// For the object on top of the stack, which Lua has just been given: keeps alive what it may point at.
LUAGLUE_API void retainDependencies(lua_State* state, const void* object);

/// The object at `index`, which stays busy until the running call returns.
LUAGLUE_API void* borrow(lua_State* state, int index, TypeId id);
/// Only under `pushReferring`, or for a host, which lends the object.
LUAGLUE_API void pushBorrowed(lua_State* state, TypeId id, const void* object, bool readOnly);

LUAGLUE_API void pushReferring(Call& call, void (*push)(lua_State*, void*), void* data);

template <class T>
concept BoundTarget = BoundClass<std::remove_const_t<T>>;

template <class T>
inline constexpr TypeId idOf = Bound<std::remove_const_t<T>>::id;

}  // namespace detail

/// Pushes a result whose objects the call's arguments may own, or which may point at those arguments.
template <class T>
void pushReferring(Call& call, T&& value) {
    auto work = [&](lua_State* state) { lua_glue::push(state, std::forward<T>(value)); };
    detail::pushReferring(
        call, [](lua_State* state, void* data) { (*static_cast<decltype(work)*>(data))(state); }, &work);
}

/// Makes `holder` keep every object in the table `argument` alive.
LUAGLUE_API void retainEach(Call& call, int holder, int argument);

template <detail::BoundTarget T>
struct Codec<T*> {
    static Match check(lua_State* state, int index, Why* why) {
        // No conversion will do, since nothing would keep its result.
        if (detail::toObject(state, index, detail::idOf<T>, !std::is_const_v<T>, nullptr)) return Match::Exact;
        return detail::matchClass(state, index, detail::idOf<T>, true, why);
    }

    static T* read(lua_State* state, int index) {
        return static_cast<T*>(detail::borrow(state, index, detail::idOf<T>));
    }

    static void push(lua_State* state, T* object) {
        const TypedObject typed = detail::mostDerived(state, object);
        detail::pushBorrowed(state, typed.id, typed.object, std::is_const_v<T>);
    }
};

template <detail::BoundTarget T>
struct Codec<std::shared_ptr<T>> {
    static Match check(lua_State* state, int index, Why* why) {
        return detail::matchShared(state, index, detail::idOf<T>, !std::is_const_v<T>, why);
    }

    static std::shared_ptr<T> read(lua_State* state, int index) {
        return std::static_pointer_cast<T>(detail::share(state, index, detail::idOf<T>));
    }

    static void push(lua_State* state, const std::shared_ptr<T>& object) {
        const TypedObject typed = detail::mostDerived(state, object.get());
        const detail::Sharing sharing{typed.id, std::is_const_v<T>, object.use_count() == 1};
        detail::pushShared(state, {object, typed.object}, sharing);
    }
};

template <detail::BoundTarget T>
struct Codec<std::unique_ptr<T>> {
    static constexpr bool exact = !std::has_virtual_destructor_v<T>;

    static Match check(lua_State* state, int index, Why* why) {
        return detail::matchOwned(state, index, detail::idOf<T>, exact, why);
    }

    static std::unique_ptr<T> read(lua_State* state, int index) {
        return std::unique_ptr<T>(static_cast<T*>(detail::takeOwned(state, index, detail::idOf<T>, exact)));
    }

    /// One that stays with its owner gives a reference.
    static void push(lua_State* state, const std::unique_ptr<T>& object) { Codec<T*>::push(state, object.get()); }

    static void push(lua_State* state, std::unique_ptr<T>&& owned) {  // NOLINT(*-rvalue-reference-param-not-moved)
        if (!owned) return lua_pushnil(state);
        const TypedObject typed = detail::mostDerived(state, owned.get());
        auto* object = const_cast<std::remove_const_t<T>*>(owned.release());
        if (!typed.destroy) {
            detail::adopt(state, object);
        } else if constexpr (detail::SharesItself<T>) {
            Codec<std::shared_ptr<std::remove_const_t<T>>>::push(state,
                                                                 {object, detail::destroy<std::remove_const_t<T>>});
        } else {
            detail::pushOwned(state, typed.id, typed.object, typed.destroy);
        }
        detail::retainDependencies(state, object);
    }
};

}  // namespace lua_glue
