#pragma once

#include <LuaGlue/Values/Handles.hpp>

namespace lua_glue {

/// A parameter of a bound function that receives the calling Lua thread, and takes no argument.
struct ThisState {
    lua_State* state = nullptr;

    operator lua_State*() const noexcept { return state; }
    [[nodiscard]] lua_State* lua_state() const noexcept { return state; }
};

/// A state's globals, and where new values are made. It owns nothing.
class StateView {
public:
    explicit StateView(lua_State* state) : thread_(state), state_(host::stateOf(state)) {}
    StateView(ThisState calling) : StateView(calling.state) {}

    operator lua_State*() const noexcept { return thread_; }
    [[nodiscard]] lua_State* lua_state() const noexcept { return thread_; }
    [[nodiscard]] host::StateRef reference() const noexcept { return state_; }

    [[nodiscard]] Table globals() const { return host::globalsOf(state_); }
    [[nodiscard]] Table registry() const { return host::registryOf(state_); }

    template <class Key>
    FieldRef operator[](Key&& key) const {
        return {host::globalsOf(state_), host::input(std::forward<Key>(key))};
    }
    template <class T = Object, class Key>
    [[nodiscard]] T get(Key&& key) const {
        return globals().get<T>(std::forward<Key>(key));
    }
    template <class Key, class Value>
    void set(Key&& key, Value&& value) const {
        globals().set(std::forward<Key>(key), std::forward<Value>(value));
    }
    template <class Key, class Callable>
    void set_function(Key&& key, Callable&& callable) const {
        globals().set_function(std::forward<Key>(key), std::forward<Callable>(callable));
    }

    [[nodiscard]] Table create_table(int arraySize = 0, int mapSize = 0) const {
        return host::makeTable(state_, arraySize, mapSize, {});
    }
    /// Takes keys and values in turn.
    template <class... Entries>
    [[nodiscard]] Table create_table_with(Entries&&... entries) const {
        static_assert(sizeof...(Entries) % 2 == 0, "create_table_with takes a value after each key");
        return host::makeTable(state_, 0, sizeof...(Entries) / 2, {host::input(std::forward<Entries>(entries))...});
    }
    [[nodiscard]] Coroutine create_coroutine(const Function& function) const { return host::makeCoroutine(function); }

    /// Takes back every object that was lent by pointer and overlaps `*object`. The script's handles on those then
    /// raise.
    template <class T>
    void revoke(const T* object) const {
        static_assert(std::is_class_v<T> || std::is_union_v<T>, "pass the pointer that was lent, not its address");
        static_assert(!requires { typename T::element_type; }, "pass the address of the object: use get()");
        if (object) host::revoke(state_, object, sizeof(T));
    }

    /// Compiles source text. The chunk is the first result.
    [[nodiscard]] CallResult load(std::string_view source, std::string_view label = "chunk") const noexcept {
        return host::loadChunk(state_, source, label);
    }
    /// Compiles source text and runs it.
    CallResult script(std::string_view source, std::string_view label = "chunk") const noexcept {
        return host::attempt([&] { return load(source, label)(); });
    }

private:
    lua_State* thread_;
    host::StateRef state_;
};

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
