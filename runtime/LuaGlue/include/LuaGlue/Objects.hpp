#pragma once

// The codecs of bound classes.

#include <LuaGlue/Codec.hpp>

#include <cstring>
#include <memory>
#include <new>

namespace lua_glue {

/// Specialized by generated code for each bound class, from BoundValue or BoundObject.
template <class T>
struct Bound {};

/// A trivial, pointer-free class: bare bytes in a userdata, with a user value for each nested member.
template <TypeId Id, int NestedCount = 0>
struct BoundValue {
    static constexpr TypeId id = Id;
    static constexpr bool isValue = true;
    static constexpr int nestedCount = NestedCount;
};

/// A class whose objects have a control block.
template <TypeId Id>
struct BoundObject {
    static constexpr TypeId id = Id;
    static constexpr bool isValue = false;
    static constexpr int nestedCount = 0;
};

template <class T>
concept BoundClass = requires { Bound<T>::id; };

namespace detail {

/// Matches a usable object of class `id` or, unless it is to be written, a value that converts to one.
LUAGLUE_API Match matchClass(lua_State* state, int index, TypeId id, bool writable, Why* why);

/// The object of class `id` at `index`, or null if the value is anything else or cannot be used.
LUAGLUE_API void* toObject(lua_State* state, int index, TypeId id, bool writable, Why* why) noexcept;

/// Constructs a class `id` in `storage` from the convertible value at `index`.
LUAGLUE_API void convertTo(lua_State* state, int index, TypeId id, void* storage);

/// Pushes a copy of a trivial value. May raise.
LUAGLUE_API void pushBare(lua_State* state, TypeId id, const void* bytes, std::size_t size, int nestedCount);

/// Pushes `object`, from `new`, which Lua then owns. Throws after passing it to `destroy` if it cannot.
LUAGLUE_API void pushOwned(lua_State* state, TypeId id, void* object, void (*destroy)(void*));

template <class T>
void destroy(void* object) {
    delete static_cast<T*>(object);  // NOLINT(clang-diagnostic-delete-non-abstract-non-virtual-dtor): the exact type
}

/// What the type of a std::shared_ptr says.
struct Sharing {
    TypeId id;
    bool readOnly;
    bool isFresh;  ///< Lua is to be its only owner.
};

/// Pushes the one handle of a shared object, or nil. Throws; never raises.
LUAGLUE_API void pushShared(lua_State* state, const std::shared_ptr<void>& object, Sharing sharing);

template <class T>
concept SharesItself = requires(T* object) { object->weak_from_this(); };

/// Pushes `object`, from `new`, which Lua then owns. Throws after deleting it if it cannot.
template <class T>
void adopt(lua_State* state, T* object, TypeId id = Bound<T>::id) {
    if constexpr (SharesItself<T>) {
        pushShared(state, std::shared_ptr<T>(object, destroy<T>), {id, false, true});
    } else {
        pushOwned(state, id, object, destroy<T>);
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

/// A copy of the object of class `id` at `index`, or the conversion of another value to one.
template <class T>
T readClass(lua_State* state, int index, TypeId id) {
    if (const void* object = toObject(state, index, id, false, nullptr)) return *static_cast<const T*>(object);
    alignas(T) std::byte storage[sizeof(T)];
    convertTo(state, index, id, storage);
    return takeFrom<T>(storage);
}

}  // namespace detail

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
