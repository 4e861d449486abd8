#pragma once

// One call from Lua, as a generated body sees it. Arguments are numbered as on the Lua stack.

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

union Slot {
    void* pointer;
    lua_Integer integer;
    lua_Number number;
};

/// Whether a `T` travels in a slot as an integer.
template <class T>
concept Ranged = requires { Codec<T>::low; };

/// Whether `T` is a generated subclass that sends its virtual functions to Lua.
template <class T>
concept Implemented = requires { T::luaVirtuals; };

struct Control;

/// Finds element `index` of `owner`, or gives null if there is none.
using Locator = void* (*)(void* owner, lua_Integer index);

}  // namespace detail

template <class Subclass>
struct Methods;

/// In the place of an argument's number: the value pushed last.
inline constexpr int theResult = -1;
/// In the place of an argument's number: the Lua state, for functions that have no receiver.
inline constexpr int theState = 0;

/// Every member throws where the Lua API would raise, unless the body holds nothing that needs a destructor.
class LUAGLUE_API Call {
public:
    enum class Mode : std::uint8_t {
        Shortcut,   ///< May write to Lua's stack directly, and may raise.
        Plain,      ///< May raise.
        Protected,  ///< Something with a destructor is alive.
    };

    Call(lua_State* state, int count, Mode mode, const Overload* overload = nullptr) noexcept
        : state_(state), count_(count), mode_(mode), overload_(overload) {}

    /// The overload that `dispatch` chose. Shortcuts of generated code leave it null.
    [[nodiscard]] const Overload* overload() const noexcept { return overload_; }

    [[nodiscard]] lua_State* state() const noexcept { return state_; }
    [[nodiscard]] int count() const noexcept { return count_; }
    detail::Slot& slot(int index) noexcept { return slots_[index - 1]; }

    /// A checked argument: scalars and object pointers by value, anything else by reference.
    template <class T>
    LUAGLUE_INLINE decltype(auto) arg(int index) noexcept {
        using Plain = std::remove_cvref_t<T>;
        if constexpr (detail::isMarked<Plain> && detail::Ranged<Plain>) {
            return arg<decltype(Plain::value)>(index);
        } else if constexpr (detail::isMarked<Plain>) {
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

    /// Fails the call unless a precondition holds.
    static void require(bool holds, const char* condition) {
        if (!holds) fail("requires %s", condition);
    }

    /// Runs `work`, outside the VM if the host allows that.
    template <class Work>
    decltype(auto) waiting(Work work) {
        const WaitScope scope(state_);
        return work();
    }

    /// Pushes a result that the body owns.
    template <class T>
    LUAGLUE_INLINE void push(T& value) {
        using Plain = std::remove_cv_t<T>;
        if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            if (mode_ == Mode::Shortcut) [[likely]] {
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

    /// Pushes a value of the class whose metatable the running closure holds.
    template <class T>
    LUAGLUE_INLINE void pushValue(const T& value) {
        if (mode_ != Mode::Shortcut) [[unlikely]] {
            return pushBytes(Bound<T>::id, std::addressof(value), sizeof(T), Bound<T>::nestedCount);
        }
        std::memcpy(lua_newuserdatauv(state_, sizeof(T), Bound<T>::nestedCount), std::addressof(value), sizeof(T));
        detail::adoptUpvalueMetatable(state_);
    }

    template <class T>
    LUAGLUE_INLINE void pushValue(const std::optional<T>& value) {
        if (value) return pushValue(*value);
        lua_pushnil(state_);
    }

    /// Pushes the receiver, for a method that returns it, and returns 1.
    int pushReceiver() noexcept {
        lua_pushvalue(state_, 1);
        return 1;
    }

    /// Returns `count`.
    int pushNils(int count) noexcept {
        lua_settop(state_, lua_gettop(state_) + count);
        return count;
    }

    /// Pushes an object from `new`, which Lua then owns.
    template <class T>
    void pushNew(T* object) {
        detail::adopt(state_, object);
        if constexpr (detail::Implemented<T>) {
            arg<Methods<T>>(1).attach(state_, Bound<T>::id, object);
        } else if (count_ == 1) {
            measureCopy();
        }
    }

    /// Pushes a live reference, or nil, that keeps the object's true owner alive.
    template <class T>
    void pushReference(T* object) {
        const TypedObject typed = detail::mostDerived(state_, object);
        pushReference(typed.id, typed.object, std::is_const_v<T>);
    }

    void pushReference(TypeId id, void* object, bool readOnly);

    /// Pushes a reference to a part of the receiver, or nil, which is writable if the receiver is.
    template <class T>
    void pushMember(const T* member) {
        pushMember(Bound<T>::id, const_cast<T*>(member));
    }

    /// Pushes a reference to an element of the receiver, which is found again at each use.
    template <class T>
    void pushElement(detail::Locator locate, lua_Integer index) {
        pushElement(Bound<std::remove_const_t<T>>::id, locate, index, std::is_const_v<T>);
    }

    /// Fails unless the argument is an object that can outlive this call, or nil.
    void requireRetainable(int argument);
    /// The same, and fails if anything but `holder` keeps it.
    void requireLendable(int holder, int argument);
    /// Makes `holder` keep `argument` alive, in place of what it kept under `slot`.
    void retain(int holder, std::string_view slot, int argument);
    void retain(int holder, std::string_view slot, const std::shared_ptr<const void>& data, std::size_t size);
    /// Like retain, and refuses other use of the argument meanwhile, because another thread reads it.
    void lend(int holder, std::string_view slot, int argument);
    void release(int holder, std::string_view slot);
    void releaseAll(int holder);
    /// Makes `holder`, a copy of `source`, keep what `source` keeps.
    void inherit(int holder, int source);
    /// The same for a member of `holder` that was assigned.
    void inherit(int holder, TypeId memberType, const void* member, int source);
    /// Makes the result, a new object that may point into the arguments, end when a later call may have changed them.
    void makeResultCursor();
    /// Moves the callbacks that this call has made from the registry to `holder`.
    void anchorCallbacks(int holder);
    /// Tells the collector how much native memory the argument holds now.
    void measure(int argument) noexcept;

private:
    template <class T>
    static void pushMoved(lua_State* state, void* value) {
        lua_glue::push(state, std::move(*static_cast<T*>(value)));
    }

    /// Counts the result as at least as large as the argument, if both have the same class.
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

/// Lasts for a guarded call that destroys an object which native code owns. Then the handles of that object end, and
/// those of the objects that belong to it.
class LUAGLUE_API Destruction {
public:
    enum class Of : std::uint8_t { Argument, AllThatItOwns };

    /// Throws if the object is not native code's to destroy, is in use, or another object points at it.
    Destruction(Call& call, int argument, Of extent = Of::Argument);
    Destruction(const Destruction&) = delete;
    Destruction& operator=(const Destruction&) = delete;
    ~Destruction();

private:
    lua_State* state_;
    detail::Control* doomed_ = nullptr;
    Of extent_;
};

/// Pushes a function that calls the receiver's `method`, for a `for` loop that ends at its first nil.
LUAGLUE_API void pushIterator(Call& call, const char* method);

/// Names a slot after an argument, for holders that keep one object for each name, number or object.
LUAGLUE_API std::string slotFor(std::string_view name);
LUAGLUE_API std::string slotFor(lua_Integer number);
LUAGLUE_API std::string slotFor(const void* object);

}  // namespace lua_glue
