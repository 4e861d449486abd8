// StateView, the starting point of the value API.
#pragma once

#include <LuaGlue/Values/Handles.hpp>

namespace lua_glue {

/// A parameter type for bound functions that receives the calling Lua thread. The script passes no argument for it.
struct ThisState {
    lua_State* state = nullptr;

    operator lua_State*() const noexcept { return state; }
    [[nodiscard]] lua_State* lua_state() const noexcept { return state; }
};

/// A non-owning view of a Lua state, through which a host reads globals, creates values and runs code. Members throw a
/// std::exception on failure, except those that return a CallResult.
class StateView {
public:
    /// Views the state of the Lua thread `state`, and initializes it for LuaGlue if necessary.
    explicit StateView(lua_State* state) : thread_(state), state_(host::stateOf(state)) {}
    StateView(ThisState calling) : StateView(calling.state) {}

    operator lua_State*() const noexcept { return thread_; }
    /// The Lua thread that the view was created from.
    [[nodiscard]] lua_State* lua_state() const noexcept { return thread_; }
    [[nodiscard]] host::StateRef reference() const noexcept { return state_; }

    [[nodiscard]] Table globals() const { return host::globalsOf(state_); }
    [[nodiscard]] Table registry() const { return host::registryOf(state_); }

    /// A reference to the global `key`.
    template <class Key>
    FieldRef operator[](Key&& key) const {
        return {host::globalsOf(state_), host::input(std::forward<Key>(key))};
    }
    /// Returns the global `key` as a `T`.
    template <class T = Object, class Key>
    [[nodiscard]] T get(Key&& key) const {
        return globals().get<T>(std::forward<Key>(key));
    }
    /// Assigns the global `key`.
    template <class Key, class Value>
    void set(Key&& key, Value&& value) const {
        globals().set(std::forward<Key>(key), std::forward<Value>(value));
    }
    /// Stores any C++ callable as the global function `key`.
    template <class Key, class Callable>
    void set_function(Key&& key, Callable&& callable) const {
        globals().set_function(std::forward<Key>(key), std::forward<Callable>(callable));
    }

    /// Creates an empty table. The sizes are hints, as for lua_createtable.
    [[nodiscard]] Table create_table(int arraySize = 0, int mapSize = 0) const {
        return host::makeTable(state_, arraySize, mapSize, {});
    }
    /// Creates a table from alternating keys and values.
    template <class... Entries>
    [[nodiscard]] Table create_table_with(Entries&&... entries) const {
        static_assert(sizeof...(Entries) % 2 == 0, "create_table_with takes a value after each key");
        return host::makeTable(state_, 0, sizeof...(Entries) / 2, {host::input(std::forward<Entries>(entries))...});
    }
    /// Creates a suspended coroutine that will run `function`.
    [[nodiscard]] Coroutine create_coroutine(const Function& function) const { return host::makeCoroutine(function); }

    /// Ends the loan of every object that was passed to Lua by pointer and overlaps `*object`. Call it before
    /// destroying such an object; a script that uses it afterwards gets a Lua error. So does a script that uses an
    /// object of its own that was given the pointer, unless the host has cleared all such `pointers`.
    template <class T>
    void revoke(const T* object, StoredPointers pointers = StoredPointers::MayRemain) const {
        static_assert(std::is_class_v<T> || std::is_union_v<T>, "pass the pointer that was lent, not its address");
        static_assert(!requires { typename T::element_type; }, "pass the address of the object: use get()");
        if (object) host::revoke(state_, object, sizeof(T), pointers);
    }

    /// Compiles `source` without running it. The first result is the chunk, as a function. `label` names it in errors.
    [[nodiscard]] CallResult load(std::string_view source, std::string_view label = "chunk") const noexcept {
        return host::loadChunk(state_, source, label);
    }
    /// Compiles and runs `source`, and returns its results or its error.
    CallResult script(std::string_view source, std::string_view label = "chunk") const noexcept {
        return host::attempt([&] { return load(source, label)(); });
    }

private:
    lua_State* thread_;
    host::StateRef state_;
};

/// Converts `value` to a Lua value of `state`, and returns a handle to it.
template <class T>
[[nodiscard]] Object MakeObject(StateView state, T&& value) {
    return host::makeObject(state.reference(), host::input(std::forward<T>(value)));
}

template <class T>
[[nodiscard]] Object MakeObject(lua_State* state, T&& value) {
    return MakeObject(StateView(state), std::forward<T>(value));
}

template <class T>
[[nodiscard]] Object MakeObject(ThisState state, T&& value) {
    return MakeObject(StateView(state), std::forward<T>(value));
}

}  // namespace lua_glue
