#pragma once

// The codecs of bound classes.

#include <LuaGlue/Codec.hpp>

#include <cstring>
#include <memory>
#include <new>

namespace lua_glue {

/// Marks `T` as a bound class. Generated code specializes it by deriving from BoundValue or BoundObject.
template <class T>
struct Bound {};

/// The traits of a value class, which is trivial and pointer-free. Its bytes are stored directly in a userdata, which
/// has a user value for each of its `NestedCount` fields that are value classes themselves.
template <TypeId Id, int NestedCount = 0>
struct BoundValue {
    static constexpr TypeId id = Id;
    static constexpr bool isValue = true;
    static constexpr int nestedCount = NestedCount;
};

/// The traits of any other bound class. Its objects live on the heap, and a control block tracks their lifetime.
template <TypeId Id>
struct BoundObject {
    static constexpr TypeId id = Id;
    static constexpr bool isValue = false;
    static constexpr int nestedCount = 0;
};

template <class T>
concept BoundClass = requires { Bound<T>::id; };

namespace detail {

/// Accepts a usable object of class `id`. Unless `writable`, also accepts a value that converts to that class.
LUAGLUE_API Match matchClass(lua_State* state, int index, TypeId id, bool writable, Why* why);

/// The object at `index` as the class `id`. Returns null if the value has another type, or the object is closed or may
/// not be accessed now.
LUAGLUE_API void* toObject(lua_State* state, int index, TypeId id, bool writable, Why* why) noexcept;

/// Constructs a class `id` in `storage` from the convertible value at `index`.
LUAGLUE_API void convertTo(lua_State* state, int index, TypeId id, void* storage);

/// Pushes a copy of an object of a value class. May raise a Lua error.
LUAGLUE_API void pushBare(lua_State* state, TypeId id, const void* bytes, std::size_t size, int nestedCount);

/// Pushes `object`, and gives Lua ownership of it. On failure, calls `destroy(object)` and throws.
LUAGLUE_API void pushOwned(lua_State* state, TypeId id, void* object, void (*destroy)(void*));

/// Pushes the new object that `move(source)` returns, and gives Lua ownership of it. The userdata is created first, so
/// this may raise a Lua error, and may run finalizers before it reads `source`.
LUAGLUE_API void pushMovedObject(lua_State* state, TypeId id, void* source, void* (*move)(void*),
                                 void (*destroy)(void*));

template <class T>
void destroy(void* object) {
    delete static_cast<T*>(object);  // NOLINT(clang-diagnostic-delete-non-abstract-non-virtual-dtor): the exact type
}

/// Describes a std::shared_ptr whose type has been erased.
struct Sharing {
    TypeId id;
    bool readOnly;     ///< The pointer is to const.
    bool isSoleOwner;  ///< No other std::shared_ptr owns the object.
};

/// Pushes the handle of a shared object, reusing the one that Lua has, or nil for null. May throw; raises no Lua error.
LUAGLUE_API void pushShared(lua_State* state, const std::shared_ptr<void>& object, Sharing sharing);

template <class T>
concept SharesItself = requires(T* object) { object->weak_from_this(); };

/// Pushes an object that was allocated with `new`, and gives Lua ownership of it. A class that derives from
/// std::enable_shared_from_this is owned through a std::shared_ptr. On failure, deletes the object and throws.
template <class T>
void adopt(lua_State* state, T* object, TypeId id = Bound<T>::id) {
    if constexpr (SharesItself<T>) {
        pushShared(state, std::shared_ptr<T>(object, destroy<T>), {id, false, true});
    } else {
        pushOwned(state, id, object, destroy<T>);
    }
}

/// Whether `T` is a bound class, neither const nor a reference, whose objects get a control block and no shared_ptr.
template <class T>
concept OwnedAlone = BoundClass<T> && !Bound<T>::isValue && !SharesItself<T>;

/// Does what `push` does, for a value that no finalizer can reach. An rvalue of a bound class then needs no protected
/// call of its own.
template <class T>
void pushTemporary(lua_State* state, T&& value) {
    if constexpr (OwnedAlone<T>) {
        const auto move = [](void* source) -> void* { return new T(std::move(*static_cast<T*>(source))); };
        pushMovedObject(state, Bound<T>::id, std::addressof(value), move, destroy<T>);
    } else {
        lua_glue::push(state, std::forward<T>(value));
    }
}

template <class T>
void destruct(void* object) {
    static_cast<T*>(object)->~T();
}

/// Moves a `T` out of `storage`, and destroys what is left there.
template <class T>
T takeFrom(void* storage) {
    const struct Remains {
        T* object;
        ~Remains() { destruct<T>(object); }
    } remains{std::launder(static_cast<T*>(storage))};
    return std::move(*remains.object);
}

/// Returns a copy of the object of class `id` at `index`, or converts the value there to that class.
template <class T>
T readClass(lua_State* state, int index, TypeId id) {
    if (const void* object = toObject(state, index, id, false, nullptr)) return *static_cast<const T*>(object);
    alignas(T) std::byte storage[sizeof(T)];
    convertTo(state, index, id, storage);
    return takeFrom<T>(storage);
}

}  // namespace detail

/// Converts a bound class by value: `read` copies the object, and `push` gives Lua a new one.
template <class T>
    requires BoundClass<T>
struct Codec<T> {
    static Match check(lua_State* state, int index, Why* why) {
        return detail::matchClass(state, index, Bound<T>::id, false, why);
    }

    static T read(lua_State* state, int index) { return detail::readClass<T>(state, index, Bound<T>::id); }

    template <class Source>
    static void push(lua_State* state, Source&& value) {
        if constexpr (Bound<T>::isValue) {
            detail::pushBare(state, Bound<T>::id, std::addressof(value), sizeof(T), Bound<T>::nestedCount);
        } else {
            detail::adopt(state, new T(std::forward<Source>(value)));
        }
    }
};

}  // namespace lua_glue
