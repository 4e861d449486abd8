#pragma once

// Access to values on a Lua stack, for code that also uses Lua's C API. These functions throw a std::exception on
// failure, and raise no Lua error.

#include <LuaGlue/Values/Object.hpp>

#include <iterator>

namespace lua_glue {
namespace host {

LUAGLUE_API int pushOnto(lua_State* target, const Input& value);

}  // namespace host

/// Converts the value at `index` to `T`, or throws.
template <class T>
[[nodiscard]] T Read(lua_State* state, int index) {
    return Object(state, index).as<T>();
}

/// Whether the value at `index` converts to `T`.
template <class T>
[[nodiscard]] bool Check(lua_State* state, int index) {
    return Object(state, index).is<T>();
}

/// Pushes `value`, and returns the number of Lua values: 1, except for MultipleResults and Arguments.
template <class T>
int Push(lua_State* state, T&& value) {
    return host::pushOnto(state, host::input(std::forward<T>(value)));
}

/// Sets the message handler of all calls that the value API makes in this state. Null restores the default, which adds
/// a traceback.
LUAGLUE_API void SetErrorHandler(lua_State* state, lua_CFunction handler);

/// Like lua_call, but throws if the function fails. Returns the number of results that it leaves on the stack.
LUAGLUE_API int ProtectedStackCall(lua_State* state, int arguments, int results = LUA_MULTRET);

/// Like ProtectedStackCall, but returns the results or the error in a CallResult, and leaves nothing on the stack.
LUAGLUE_API CallResult ProtectedCall(lua_State* state, int arguments, int results = LUA_MULTRET) noexcept;

/// For its lifetime, holds the VM and keeps a value pushed on the main thread's stack.
class PushGuard {
public:
    LUAGLUE_API explicit PushGuard(const Object& value);
    LUAGLUE_API ~PushGuard();
    PushGuard(const PushGuard&) = delete;
    PushGuard& operator=(const PushGuard&) = delete;

    /// The absolute stack index of the value.
    [[nodiscard]] int index() const noexcept { return index_; }

private:
    host::StateRef state_;
    std::uint64_t entry_ = 0;
    int index_ = 0;
};

/// Restores the height of a stack at the end of a scope.
class StackGuard {
public:
    explicit StackGuard(lua_State* state) noexcept : state_(state), top_(lua_gettop(state)) {}
    ~StackGuard() {
        if (state_) lua_settop(state_, top_);
    }
    StackGuard(const StackGuard&) = delete;
    StackGuard& operator=(const StackGuard&) = delete;

    /// The height that will be restored.
    [[nodiscard]] int top() const noexcept { return top_; }
    /// Makes the destructor leave the stack as it is.
    void dismiss() noexcept { state_ = nullptr; }

private:
    lua_State* state_;
    int top_;
};

/// Pops `count` values at the end of a scope.
class PopGuard {
public:
    explicit PopGuard(lua_State* state, int count = 1) noexcept : state_(state), count_(count) {}
    ~PopGuard() { lua_settop(state_, count_ < lua_gettop(state_) ? -count_ - 1 : 0); }
    PopGuard(const PopGuard&) = delete;
    PopGuard& operator=(const PopGuard&) = delete;

private:
    lua_State* state_;
    int count_;
};

/// A view of one stack slot, which is valid while the slot is. Its members do the same as those of Object.
class StackValue : public host::Proxy {
public:
    StackValue(lua_State* state, int index) noexcept : state_(state), index_(lua_absindex(state, index)) {}

    [[nodiscard]] lua_State* lua_state() const noexcept { return state_; }
    [[nodiscard]] int stack_index() const noexcept { return index_; }
    [[nodiscard]] Object object() const { return {state_, index_}; }
    [[nodiscard]] Type get_type() const { return object().get_type(); }
    [[nodiscard]] bool valid() const { return object().valid(); }
    int push(lua_State* target = nullptr) const { return object().push(target ? target : state_); }

    template <class T>
    [[nodiscard]] bool is() const {
        return Check<T>(state_, index_);
    }
    template <class T>
    [[nodiscard]] T as() const {
        return Read<T>(state_, index_);
    }
    template <class T = Object>
    [[nodiscard]] T get() const {
        return as<T>();
    }
    template <host::ImplicitTarget T>
    operator T() const {
        return as<T>();
    }

private:
    lua_State* state_;
    int index_;
};

/// A view of consecutive stack slots, indexed from 0. As the last parameter of a bound function, it receives all
/// remaining arguments.
class Arguments {
public:
    class iterator {
    public:
        using iterator_category = std::input_iterator_tag;
        using value_type = StackValue;
        using difference_type = std::ptrdiff_t;
        using pointer = void;
        using reference = StackValue;

        iterator() = default;
        iterator(lua_State* state, int index) noexcept : state_(state), index_(index) {}

        StackValue operator*() const noexcept { return {state_, index_}; }
        iterator& operator++() noexcept {
            ++index_;
            return *this;
        }
        iterator operator++(int) noexcept { return {state_, index_++}; }
        bool operator==(const iterator& other) const noexcept { return index_ == other.index_; }

    private:
        lua_State* state_ = nullptr;
        int index_ = 0;
    };

    /// Views `count` slots from the stack index `first`. A negative `count` means all slots up to the top. Throws if
    /// the slots do not exist.
    LUAGLUE_API explicit Arguments(lua_State* state, int first = 1, int count = -1);

    [[nodiscard]] lua_State* lua_state() const noexcept { return state_; }
    [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::size_t>(count_); }
    [[nodiscard]] bool empty() const noexcept { return count_ == 0; }
    [[nodiscard]] iterator begin() const noexcept { return {state_, first_}; }
    [[nodiscard]] iterator end() const noexcept { return {state_, first_ + count_}; }

    /// The slot at `index`. Throws std::out_of_range if there is none.
    LUAGLUE_API StackValue operator[](std::size_t index) const;
    /// Converts the value at `index` to `T`, or throws.
    template <class T = Object>
    [[nodiscard]] T get(std::size_t index = 0) const {
        return (*this)[index].as<T>();
    }

    /// A view without the first `offset` slots.
    [[nodiscard]] LUAGLUE_API Arguments slice(std::size_t offset) const;
    /// Handles to all the values, which stay valid after the slots are gone.
    [[nodiscard]] LUAGLUE_API MultipleResults values() const;
    /// Pushes all the values on `target`, which defaults to their own thread. Returns their number.
    LUAGLUE_API int push(lua_State* target = nullptr) const;

private:
    lua_State* state_;
    int first_;
    int count_;
};

}  // namespace lua_glue
