#pragma once

// Values on the stack of a Lua thread, for code that also uses Lua's C API.

#include <LuaGlue/Values/Object.hpp>

#include <iterator>

namespace lua_glue {
namespace host {

LUAGLUE_API int pushOnto(lua_State* target, const Input& value);

}  // namespace host

template <class T>
[[nodiscard]] T Read(lua_State* state, int index) {
    return Object(state, index).as<T>();
}

template <class T>
[[nodiscard]] bool Check(lua_State* state, int index) {
    return Object(state, index).is<T>();
}

/// Returns how many values it has pushed.
template <class T>
int Push(lua_State* state, T&& value) {
    return host::pushOnto(state, host::input(std::forward<T>(value)));
}

/// Replaces the traceback that calls add to an error. Null restores it.
LUAGLUE_API void SetErrorHandler(lua_State* state, lua_CFunction handler);

/// lua_call that throws. Returns how many results it has left.
LUAGLUE_API int ProtectedStackCall(lua_State* state, int arguments, int results = LUA_MULTRET);

/// The same with the results, or the error, in a CallResult and not on the stack.
LUAGLUE_API CallResult ProtectedCall(lua_State* state, int arguments, int results = LUA_MULTRET) noexcept;

/// Holds the VM, and keeps a value on the stack of its `lua_state()`.
class PushGuard {
public:
    LUAGLUE_API explicit PushGuard(const Object& value);
    LUAGLUE_API ~PushGuard();
    PushGuard(const PushGuard&) = delete;
    PushGuard& operator=(const PushGuard&) = delete;

    [[nodiscard]] int index() const noexcept { return index_; }

private:
    host::StateRef state_;
    std::uint64_t entry_ = 0;
    int index_ = 0;
};

/// Restores the top of a stack.
class StackGuard {
public:
    explicit StackGuard(lua_State* state) noexcept : state_(state), top_(lua_gettop(state)) {}
    ~StackGuard() {
        if (state_) lua_settop(state_, top_);
    }
    StackGuard(const StackGuard&) = delete;
    StackGuard& operator=(const StackGuard&) = delete;

    [[nodiscard]] int top() const noexcept { return top_; }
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

/// One slot of a stack, which it does not keep.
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

/// A run of stack slots, counted from 0. As the last parameter of a bound function, it takes the remaining arguments.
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

    /// A negative `count` reaches to the top.
    LUAGLUE_API explicit Arguments(lua_State* state, int first = 1, int count = -1);

    [[nodiscard]] lua_State* lua_state() const noexcept { return state_; }
    [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::size_t>(count_); }
    [[nodiscard]] bool empty() const noexcept { return count_ == 0; }
    [[nodiscard]] iterator begin() const noexcept { return {state_, first_}; }
    [[nodiscard]] iterator end() const noexcept { return {state_, first_ + count_}; }

    LUAGLUE_API StackValue operator[](std::size_t index) const;
    template <class T = Object>
    [[nodiscard]] T get(std::size_t index = 0) const {
        return (*this)[index].as<T>();
    }

    /// Without the first `offset` slots.
    [[nodiscard]] LUAGLUE_API Arguments slice(std::size_t offset) const;
    [[nodiscard]] LUAGLUE_API MultipleResults values() const;
    LUAGLUE_API int push(lua_State* target = nullptr) const;

private:
    lua_State* state_;
    int first_;
    int count_;
};

}  // namespace lua_glue
