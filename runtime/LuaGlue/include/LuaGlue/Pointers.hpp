#pragma once

// Codecs of pointers to bound classes: std::shared_ptr, std::unique_ptr, and raw pointers inside containers.

#include <LuaGlue/Call.hpp>

#include <memory>

namespace lua_glue {
namespace detail {

/// Accepts an object that Lua owns or shares, or a member of one.
LUAGLUE_API Match matchShared(lua_State* state, int index, TypeId id, bool writable, Why* why);
/// Returns a std::shared_ptr to the object at `index`, whose ownership Lua then shares with native code.
LUAGLUE_API std::shared_ptr<void> share(lua_State* state, int index, TypeId id);

/// Accepts an object that Lua owns exclusively. If `exact`, its class must be `id` and not a derived class.
LUAGLUE_API Match matchOwned(lua_State* state, int index, TypeId id, bool exact, Why* why);
/// Takes ownership of the object at `index` away from Lua, and closes its handles.
LUAGLUE_API void* takeOwned(lua_State* state, int index, TypeId id, bool exact);
/// Makes the object on top of the stack, which Lua has just received as a std::unique_ptr, retain whatever it may point
/// at.
LUAGLUE_API void retainDependencies(lua_State* state, const void* object);

/// Returns the object at `index`, and marks it busy until the running call returns.
LUAGLUE_API void* borrow(lua_State* state, int index, TypeId id);
/// Pushes a reference for a raw pointer, or nil. Throws unless the owner can be found: inside `pushReferring`, or when
/// a host pushes the pointer and so lends the object.
LUAGLUE_API void pushBorrowed(lua_State* state, TypeId id, const void* object, bool readOnly);

LUAGLUE_API void pushReferring(Call& call, void (*push)(lua_State*, void*), void* data);

template <class T>
concept BoundTarget = BoundClass<std::remove_const_t<T>>;

template <class T>
inline constexpr TypeId idOf = Bound<std::remove_const_t<T>>::id;

}  // namespace detail

/// Pushes a result that contains pointers, such as a vector of them. The codecs search the call's arguments for the
/// owner of each raw pointer, and make each new object retain those arguments.
template <class T>
void pushReferring(Call& call, T&& value) {
    auto work = [&](lua_State* state) { lua_glue::push(state, std::forward<T>(value)); };
    detail::pushReferring(
        call, [](lua_State* state, void* data) { (*static_cast<decltype(work)*>(data))(state); }, &work);
}

/// Makes `holder` retain every object in the table `argument`, including those in nested tables. The name of each slot
/// starts with `prefix`.
LUAGLUE_API void retainEach(Call& call, int holder, int argument, std::string_view prefix = {});

template <detail::BoundTarget T>
struct Codec<T*> {
    static Match check(lua_State* state, int index, Why* why) {
        // A converted temporary would dangle, so only a real object is accepted.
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
    /// Without a virtual destructor, a derived object cannot be deleted as a `T`.
    static constexpr bool exact = !std::has_virtual_destructor_v<T>;

    static Match check(lua_State* state, int index, Why* why) {
        return detail::matchOwned(state, index, detail::idOf<T>, exact, why);
    }

    static std::unique_ptr<T> read(lua_State* state, int index) {
        return std::unique_ptr<T>(static_cast<T*>(detail::takeOwned(state, index, detail::idOf<T>, exact)));
    }

    /// A std::unique_ptr that is not moved from keeps its object, so Lua gets a reference.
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
