#pragma once

// Table, Function and Coroutine: handles that hold one type of Lua value, or nil.

#include <LuaGlue/Values/Object.hpp>

#include <iterator>

namespace lua_glue {
namespace host {

/// Defined in Registration/Functions.hpp.
template <class Callable>
Object makeFunction(StateRef state, const Input& name, Callable&& callable);

/// The base of the typed handles. Its constructors throw if the value is neither nil nor of the type `Held`.
template <Type Held>
class TypedHandle : public Object {
public:
    static constexpr Type heldType = Held;

    TypedHandle() noexcept = default;
    TypedHandle(Nil /*nothing*/) noexcept {}
    TypedHandle(Object value) : Object(std::move(value)) {
        if (content().type != Held) requireType(*this, Held);
    }
    TypedHandle(lua_State* state, int index) : TypedHandle(Object(state, index)) {}
    template <class Source>
        requires std::is_base_of_v<Proxy, Source>
    TypedHandle(const Source& source) : TypedHandle(source.object()) {}
};

}  // namespace host

/// A handle to a Lua table. Keys and values may be any C++ values that convert to Lua. Members throw a std::exception
/// on failure.
class Table : public host::TypedHandle<Type::Table> {
public:
    using TypedHandle::TypedHandle;

    /// Iterates over the key-value pairs in the order of `next`.
    class iterator {
    public:
        using iterator_category = std::input_iterator_tag;
        using value_type = std::pair<Object, Object>;
        using difference_type = std::ptrdiff_t;
        using pointer = const value_type*;
        using reference = const value_type&;

        iterator() = default;
        explicit iterator(Object table) : table_(std::move(table)) { ++*this; }

        reference operator*() const noexcept { return entry_; }
        pointer operator->() const noexcept { return &entry_; }
        iterator& operator++() {
            isAtEnd_ = !host::advance(table_, entry_.first, entry_.second);
            return *this;
        }
        iterator operator++(int) {
            iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const iterator& other) const {
            return isAtEnd_ == other.isAtEnd_ && (isAtEnd_ || entry_.first == other.entry_.first);
        }

    private:
        Object table_;
        value_type entry_;
        bool isAtEnd_ = true;
    };

    /// Returns `table[key]` as a `T`, with metamethods. Throws if the value does not convert.
    template <class T = Object, class Key>
    [[nodiscard]] T get(Key&& key) const {
        return host::fieldAs<T>(*this, host::input(std::forward<Key>(key)), host::Access::WithMetamethods);
    }
    /// Like `get`, without metamethods.
    template <class T = Object, class Key>
    [[nodiscard]] T raw_get(Key&& key) const {
        return host::fieldAs<T>(*this, host::input(std::forward<Key>(key)), host::Access::Raw);
    }
    /// Returns `table[key]`, or `fallback` if the value is nil or does not convert. `T` defaults to the type of
    /// `fallback`.
    template <class T = void, class Key, class Fallback>
    [[nodiscard]] host::OrType<T, Fallback> get_or(Key&& key, Fallback&& fallback) const {
        return host::convertedOr<host::OrType<T, Fallback>>(get(std::forward<Key>(key)),
                                                            std::forward<Fallback>(fallback));
    }
    /// Returns `table[key]`, after storing a new table there if it was nil.
    template <class T = Table, class Key>
    T get_or_create(Key&& key) const {
        return host::converted<T>(host::getOrCreateField(*this, host::input(std::forward<Key>(key))));
    }

    /// Assigns `table[key] = value`, with metamethods.
    template <class Key, class Value>
    void set(Key&& key, Value&& value) const {
        host::assign(*this, host::input(std::forward<Key>(key)), std::forward<Value>(value),
                     host::Access::WithMetamethods);
    }
    /// Like `set`, without metamethods.
    template <class Key, class Value>
    void raw_set(Key&& key, Value&& value) const {
        host::assign(*this, host::input(std::forward<Key>(key)), std::forward<Value>(value), host::Access::Raw);
    }
    /// Stores any C++ callable as a Lua function, which errors name after `key`.
    template <class Key, class Callable>
    void set_function(Key&& key, Callable&& callable) const {
        set(key, host::makeFunction(content().state, host::input(key), std::forward<Callable>(callable)));
    }
    /// Appends `value` at index `size() + 1`, without metamethods.
    template <class Value>
    void add(Value&& value) const {
        host::append(*this, host::input(std::forward<Value>(value)));
    }

    /// The length of the table's sequence, ignoring `__len`.
    [[nodiscard]] std::size_t size() const { return host::rawLength(*this); }
    /// Whether the table has no entries, of any key.
    [[nodiscard]] bool empty() const { return begin() == end(); }
    [[nodiscard]] iterator begin() const { return iterator(*this); }
    [[nodiscard]] iterator end() const noexcept { return {}; }
};

/// A handle to a Lua function.
class Function : public host::TypedHandle<Type::Function> {
public:
    using TypedHandle::TypedHandle;

    /// Calls the function in protected mode. The CallResult holds its results or its error.
    template <class... Arguments>
    CallResult operator()(Arguments&&... arguments) const noexcept {
        return host::attempt(
            [&] { return host::callObject(*this, {host::input(std::forward<Arguments>(arguments))...}); });
    }
    /// The same as `operator()`.
    template <class... Arguments>
    CallResult call(Arguments&&... arguments) const noexcept {
        return (*this)(std::forward<Arguments>(arguments)...);
    }
};

/// A handle to a Lua coroutine; see StateView::create_coroutine.
class Coroutine : public host::TypedHandle<Type::Thread> {
public:
    using TypedHandle::TypedHandle;
    using Status = CoroutineStatus;

    /// Runs the coroutine until it yields, returns or fails. The CallResult holds the values that it yielded or
    /// returned, or its error.
    template <class... Arguments>
    CallResult resume(Arguments&&... arguments) const noexcept {
        return host::attempt(
            [&] { return host::resumeCoroutine(*this, {host::input(std::forward<Arguments>(arguments))...}); });
    }
    /// Closes the coroutine's pending `<close>` variables and leaves it dead, as `coroutine.close` does.
    CallResult close() const noexcept { return host::closeCoroutine(*this); }
    /// The coroutine's status. An empty handle is Dead.
    [[nodiscard]] Status status() const { return host::statusOf(*this); }
};

inline Table Object::metatable() const { return host::metatableOf(*this); }
inline void Object::set_metatable(const Table& metatable) const { host::setMetatableOf(*this, metatable); }

/// The same as `value.metatable()`.
[[nodiscard]] inline Table GetMetatable(const Object& value) { return value.metatable(); }
/// The same as `value.set_metatable(metatable)`.
inline void SetMetatable(const Object& value, const Table& metatable) { value.set_metatable(metatable); }

}  // namespace lua_glue
