#pragma once

// The handles that hold one type of Lua value, or nil.

#include <LuaGlue/Values/Object.hpp>

#include <iterator>

namespace lua_glue {
namespace host {

/// Registration/Functions.hpp defines it.
template <class Callable>
Object makeFunction(StateRef state, const Input& name, Callable&& callable);

template <Type Held>
class TypedObject : public Object {
public:
    static constexpr Type heldType = Held;

    TypedObject() noexcept = default;
    TypedObject(Nil /*nothing*/) noexcept {}
    TypedObject(Object value) : Object(std::move(value)) {
        if (content().type != Held) requireType(*this, Held);
    }
    TypedObject(lua_State* state, int index) : TypedObject(Object(state, index)) {}
    template <class Source>
        requires std::is_base_of_v<Proxy, Source>
    TypedObject(const Source& source) : TypedObject(source.object()) {}
};

}  // namespace host

class Table : public host::TypedObject<Type::Table> {
public:
    using TypedObject::TypedObject;

    /// Walks a table in the order of `next`.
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

    template <class T = Object, class Key>
    [[nodiscard]] T get(Key&& key) const {
        return host::fieldAs<T>(*this, host::input(std::forward<Key>(key)), host::Access::WithMetamethods);
    }
    template <class T = Object, class Key>
    [[nodiscard]] T raw_get(Key&& key) const {
        return host::fieldAs<T>(*this, host::input(std::forward<Key>(key)), host::Access::Raw);
    }
    template <class T = void, class Key, class Fallback>
    [[nodiscard]] host::OrType<T, Fallback> get_or(Key&& key, Fallback&& fallback) const {
        return host::convertedOr<host::OrType<T, Fallback>>(get(std::forward<Key>(key)),
                                                            std::forward<Fallback>(fallback));
    }
    template <class T = Table, class Key>
    T get_or_create(Key&& key) const {
        return host::converted<T>(host::getOrCreateField(*this, host::input(std::forward<Key>(key))));
    }

    template <class Key, class Value>
    void set(Key&& key, Value&& value) const {
        host::assign(*this, host::input(std::forward<Key>(key)), std::forward<Value>(value),
                     host::Access::WithMetamethods);
    }
    template <class Key, class Value>
    void raw_set(Key&& key, Value&& value) const {
        host::assign(*this, host::input(std::forward<Key>(key)), std::forward<Value>(value), host::Access::Raw);
    }
    /// `set` for anything that can be called.
    template <class Key, class Callable>
    void set_function(Key&& key, Callable&& callable) const {
        set(key, host::makeFunction(content().state, host::input(key), std::forward<Callable>(callable)));
    }
    template <class Value>
    void add(Value&& value) const {
        host::append(*this, host::input(std::forward<Value>(value)));
    }

    [[nodiscard]] std::size_t size() const { return host::rawLength(*this); }
    [[nodiscard]] bool empty() const { return begin() == end(); }
    [[nodiscard]] iterator begin() const { return iterator(*this); }
    [[nodiscard]] iterator end() const noexcept { return {}; }
};

class Function : public host::TypedObject<Type::Function> {
public:
    using TypedObject::TypedObject;

    template <class... Arguments>
    CallResult operator()(Arguments&&... arguments) const noexcept {
        return host::attempt(
            [&] { return host::callObject(*this, {host::input(std::forward<Arguments>(arguments))...}); });
    }
    template <class... Arguments>
    CallResult call(Arguments&&... arguments) const noexcept {
        return (*this)(std::forward<Arguments>(arguments)...);
    }
};

class Coroutine : public host::TypedObject<Type::Thread> {
public:
    using TypedObject::TypedObject;
    using Status = CoroutineStatus;

    /// Runs until the coroutine yields, returns or fails, and gives what it yielded or returned.
    template <class... Arguments>
    CallResult resume(Arguments&&... arguments) const noexcept {
        return host::attempt(
            [&] { return host::resumeCoroutine(*this, {host::input(std::forward<Arguments>(arguments))...}); });
    }
    /// Closes its pending `<close>` variables, and leaves it dead.
    CallResult close() const noexcept { return host::closeCoroutine(*this); }
    [[nodiscard]] Status status() const { return host::statusOf(*this); }
};

inline Table Object::metatable() const { return host::metatableOf(*this); }
inline void Object::set_metatable(const Table& metatable) const { host::setMetatableOf(*this, metatable); }

[[nodiscard]] inline Table GetMetatable(const Object& value) { return value.metatable(); }
inline void SetMetatable(const Object& value, const Table& metatable) { value.set_metatable(metatable); }

}  // namespace lua_glue
