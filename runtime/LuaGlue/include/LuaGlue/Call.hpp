#pragma once

// The interface through which a generated function body reads its arguments, pushes its results and records what keeps
// what alive. Arguments are numbered from 1, as on the Lua stack.

#include <LuaGlue/Containers.hpp>
#include <LuaGlue/Downcast.hpp>
#include <LuaGlue/Form.hpp>
#include <LuaGlue/Objects.hpp>
#include <LuaGlue/Wait.hpp>

#include <memory>
#include <string>
#include <string_view>

namespace lua_glue {

namespace detail {

/// One decoded argument: a scalar, or a pointer to an object or to a converted temporary.
union Slot {
    void* pointer;
    lua_Integer integer;
    lua_Number number;
};

/// Whether `T` is a generated subclass that forwards its virtual functions to Lua.
template <class T>
concept Implemented = requires { T::luaVirtuals; };

struct Control;

/// Returns the address of element `index` of the container `owner`, or null if the index is out of range.
using Locator = void* (*)(void* owner, lua_Integer index);

}  // namespace detail

template <class Subclass>
struct Methods;

/// A special argument number that means the value on top of the stack, which is the result pushed last.
inline constexpr int theResult = -1;
/// A special `holder` that means the Lua state itself. Functions without a receiver retain their arguments there.
inline constexpr int theState = 0;

/// One running call from Lua to C++. Members report errors by throwing. They raise a Lua error, which skips
/// destructors, only in the modes where the body has no destructor to run.
class LUAGLUE_API Call {
public:
    enum class Mode : std::uint8_t {
        FastPath,     ///< Entered from a fast path: may write to Lua's stack directly, and may raise Lua errors.
        Unprotected,  ///< The body has no destructor to run, so it may raise Lua errors.
        Protected,    ///< The body has destructors to run, so whatever may raise goes through `protect`.
    };

    /// A call with `count` arguments, whose slots the caller then fills.
    Call(lua_State* state, int count, Mode mode, const Overload* overload = nullptr) noexcept
        : state_(state), count_(count), mode_(mode), overload_(overload) {}

    /// The overload that `dispatch` chose. Null on the fast path of generated code.
    [[nodiscard]] const Overload* overload() const noexcept { return overload_; }

    [[nodiscard]] lua_State* state() const noexcept { return state_; }
    /// The number of arguments.
    [[nodiscard]] int count() const noexcept { return count_; }
    /// The storage of the decoded argument `index`.
    detail::Slot& slot(int index) noexcept { return slots_[index - 1]; }

    /// Returns argument `index`, which has been checked to be a `T`. Scalars and pointers to bound classes are returned
    /// by value, and anything else by reference.
    template <class T>
    LUAGLUE_INLINE decltype(auto) arg(int index) noexcept {
        using Plain = std::remove_cvref_t<T>;
        if constexpr (detail::isWrapper<Plain> && detail::Ranged<Plain>) {
            return arg<decltype(Plain::value)>(index);
        } else if constexpr (detail::isWrapper<Plain>) {
            return (static_cast<std::remove_reference_t<T>*>(slot(index).pointer)->value);
        } else if constexpr (std::is_floating_point_v<Plain>) {
            return static_cast<Plain>(slot(index).number);
        } else if constexpr (std::is_same_v<Plain, bool> || detail::Ranged<Plain>) {
            return static_cast<Plain>(slot(index).integer);
        } else if constexpr (std::is_pointer_v<Plain> && BoundClass<std::remove_cv_t<std::remove_pointer_t<Plain>>>) {
            return static_cast<Plain>(slot(index).pointer);
        } else {
            return *static_cast<std::remove_reference_t<T>*>(slot(index).pointer);
        }
    }

    /// Throws "requires `condition`" unless the precondition holds.
    static void require(bool holds, const char* condition) {
        if (!holds) fail("requires %s", condition);
    }

    /// Runs the blocking function `work` inside a WaitScope, so other threads may enter the VM if the host allows that.
    template <class Work>
    decltype(auto) waiting(Work work) {
        const WaitScope scope(state_);
        return work();
    }

    /// Pushes a result through its codec. `value` must belong to the body, because it is moved from.
    template <class T>
    LUAGLUE_INLINE void push(T& value) {
        using Plain = std::remove_cv_t<T>;
        if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            if (mode_ == Mode::FastPath) [[likely]] {
                if constexpr (std::is_floating_point_v<T>)
                    return detail::pushFloat(state_, static_cast<lua_Number>(value));
                if constexpr (std::is_same_v<Plain, bool>) return detail::pushBoolean(state_, value);
                if constexpr (detail::Ranged<Plain>)
                    return detail::pushInteger(state_, static_cast<lua_Integer>(value));
            }
            Codec<Plain>::push(state_, value);
        } else {
            protect(state_, pushMoved<T>, const_cast<std::remove_cv_t<T>*>(std::addressof(value)), 0, 1);
        }
    }

    /// Pushes a copy of a value class. On a fast path, the running closure must have that class's metatable as its
    /// first upvalue; see `Member::result`.
    template <class T>
    LUAGLUE_INLINE void pushValue(const T& value) {
        if (mode_ != Mode::FastPath) [[unlikely]] {
            return pushBytes(Bound<T>::id, std::addressof(value), sizeof(T), Bound<T>::nestedCount);
        }
        std::memcpy(lua_newuserdatauv(state_, sizeof(T), Bound<T>::nestedCount), std::addressof(value), sizeof(T));
        detail::adoptUpvalueMetatable(state_);
    }

    /// Pushes a copy of a value class, or nil.
    template <class T>
    LUAGLUE_INLINE void pushValue(const std::optional<T>& value) {
        if (value) return pushValue(*value);
        lua_pushnil(state_);
    }

    /// Pushes argument 1, for a method that returns `*this`. Returns 1, the number of results.
    int pushReceiver() noexcept {
        mode_ == Mode::FastPath ? detail::pushCopy(state_, detail::frameOf(state_)[1]) : lua_pushvalue(state_, 1);
        return 1;
    }

    /// Pushes `count` nils and returns `count`.
    int pushNils(int count) noexcept {
        lua_settop(state_, lua_gettop(state_) + count);
        return count;
    }

    /// Pushes an object that was allocated with `new`. Lua takes ownership of it.
    template <class T>
    void pushNew(T* object) {
        detail::adopt(state_, object);
        if constexpr (detail::Implemented<T>) {
            arg<Methods<T>>(1).attach(state_, Bound<T>::id, object);
        } else if (count_ == 1) {
            measureCopy();
        }
    }

    /// Pushes a reference to `object`, or nil for null. Finds the object's owner, which the reference keeps alive;
    /// docs/internals.md gives the search order.
    template <class T>
    void pushReference(T* object) {
        const TypedObject typed = detail::mostDerived(state_, object);
        pushReference(typed.id, typed.object, std::is_const_v<T>);
    }

    void pushReference(TypeId id, void* object, bool readOnly);

    /// Pushes a reference to a member of the receiver, or nil for null. It is read-only if the receiver is.
    template <class T>
    void pushMember(const T* member) {
        pushMember(Bound<T>::id, const_cast<T*>(member));
    }

    /// Pushes a reference to element `index` of the receiver. The reference calls `locate` at each use, so it survives
    /// a reallocation of the container.
    template <class T>
    void pushElement(detail::Locator locate, lua_Integer index) {
        pushElement(Bound<std::remove_const_t<T>>::id, locate, index, std::is_const_v<T>);
    }

    /// Declares that any later call that may change the receiver may also remove or reorder its elements. References
    /// to them can then no longer be passed as values. Precedes `pushElement`.
    void watchElements();

    /// Throws unless native code may store a pointer to `argument`: it must be nil, or an object that outlives the
    /// call. A converted temporary and an object on loan to a callback do not.
    void requireRetainable(int argument);
    /// Like requireRetainable, and also throws if any object other than `holder` retains `argument`. Precedes `lend`.
    void requireLendable(int holder, int argument);
    /// Makes the object `holder` keep `argument` alive, and releases what `holder` retained under the name `slot`
    /// before. `holder` is an argument number, theResult or theState.
    void retain(int holder, std::string_view slot, int argument);
    /// Like `retain` above for the receiver, as the last step of a call that may have no guard.
    void finishSetter(std::string_view slot, int argument);
    /// Like `retain` above, for `size` bytes of native memory, such as a Buffer's elements.
    void retain(int holder, std::string_view slot, const std::shared_ptr<const void>& data, std::size_t size);
    /// Like `retain`, for an argument that another thread will read. Until it is released, only calls on `holder` may
    /// use the argument.
    void lend(int holder, std::string_view slot, int argument);
    /// Releases what `holder` retains under `slot`, if anything.
    void release(int holder, std::string_view slot);
    /// Releases everything that `holder` retains.
    void releaseAll(int holder);
    /// Makes `holder`, which was copied or made from `source`, retain everything that `source` retains.
    void inherit(int holder, int source);
    /// Like `inherit` above, after `source` was assigned to the data member of `holder` at the address `member`.
    void inherit(int holder, TypeId memberType, const void* member, int source);
    /// Declares that the result, a new object, may point into the arguments, as an iterator does. The result becomes
    /// invalid when a later call may have modified them.
    void makeResultCursor();
    /// Ties the callbacks that this call has created to `holder`, so that they are collected with it. Otherwise they
    /// stay alive until native code drops them.
    void anchorCallbacks(int holder);
    /// Measures the native memory of `argument` again, so that the collector's pacing accounts for it.
    void measure(int argument) noexcept;

private:
    template <class T>
    static void pushMoved(lua_State* state, void* value) {
        detail::pushTemporary(state, std::move(*static_cast<T*>(value)));
    }

    /// Whether a generated entry has decoded the arguments, so that each object is an owner that has no flag.
    [[nodiscard]] bool isExact() const noexcept { return mode_ == Mode::FastPath && !overload_; }
    /// Whether a Lua error would skip no destructor. A registered function has destructors on its fast path too.
    [[nodiscard]] bool mayRaise() const noexcept { return mode_ == Mode::Unprotected || isExact(); }

    /// If the result has the class of argument 1, counts at least as much native memory for it as for that argument.
    void measureCopy() noexcept;
    void pushBytes(TypeId id, const void* bytes, std::size_t size, int nestedCount);
    void pushMember(TypeId id, void* member);
    void pushElement(TypeId id, detail::Locator locate, lua_Integer index, bool readOnly);

    lua_State* state_;
    int count_;
    Mode mode_;
    const Overload* overload_;
    detail::Slot slots_[maxArguments];
};

/// Surrounds a native call that destroys an object which native code owns, as `world:DestroyBody(body)` does. The
/// destructor closes the handles of that object and of all objects that belong to it. The call must have
/// `Overload::Guarded`.
class LUAGLUE_API Destruction {
public:
    /// What the call destroys: the argument with its children, or only its children.
    enum class Of : std::uint8_t { Argument, AllThatItOwns };

    /// Throws if the argument is not owned by native code, is in use by another call, or is retained by another object.
    Destruction(Call& call, int argument, Of extent = Of::Argument);
    Destruction(const Destruction&) = delete;
    Destruction& operator=(const Destruction&) = delete;
    ~Destruction();

private:
    lua_State* state_;
    detail::Control* doomed_ = nullptr;
    Of extent_;
};

/// Pushes an iterator for a generic `for`. Each step calls the method named `method` on the receiver, until it returns
/// nil.
LUAGLUE_API void pushIterator(Call& call, const char* method);

/// Builds a slot name for Call::retain from a key, for holders that retain one object for each name, number or address.
LUAGLUE_API std::string slotFor(std::string_view name);
LUAGLUE_API std::string slotFor(lua_Integer number);
LUAGLUE_API std::string slotFor(const void* object);

}  // namespace lua_glue
