#pragma once

// Object, the handle to any Lua value; CallResult, the result of a call; and FieldRef, the result of indexing.

#include <LuaGlue/Values/Core.hpp>

#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace lua_glue {
namespace host {

// The next three templates are defined in Conversions.hpp.

/// Converts `value` to an Input, or to a class derived from Input that owns what it points at.
template <class T>
auto input(T&& value);
template <class T>
bool fits(const Object& value);
template <class T>
T converted(const Object& value, const Input* key = nullptr);

/// The types that a proxy converts to implicitly. It excludes those that would dangle, and those that would make an
/// assignment to a std::string ambiguous.
template <class T>
concept ImplicitTarget =
    !std::is_base_of_v<Object, T> && !std::is_same_v<T, char> && !std::is_same_v<T, const char*> &&
    !std::is_same_v<T, std::string_view> && !std::is_same_v<T, std::initializer_list<char>> &&
    !std::is_same_v<T, std::allocator<char>> && !std::is_same_v<T, std::nullptr_t> && !std::is_same_v<T, Nil>;

/// Whether `T` looks like std::optional.
template <class T>
concept MayBeAbsent = requires(T value) { value.value_or(*value); };

class Operation;
struct MoreResults;

/// The base of classes that convert to an Object by looking a value up with `object()`.
struct Proxy {};

/// Runs `call`, and turns an exception, such as one from converting an argument, into a failed CallResult.
template <class Run>
CallResult attempt(Run call) noexcept;

}  // namespace host

/// A handle that keeps any Lua value alive. Any thread may copy or destroy it, even after its state has shut down, when
/// it becomes empty. Members that need the VM enter it themselves, and throw a std::exception on failure.
class Object {
public:
    /// An empty handle, which belongs to no state.
    Object() noexcept = default;
    Object(Nil /*nothing*/) noexcept {}
    /// A handle to the value at `index` on the stack of `state`.
    Object(lua_State* state, int index) : Object(host::objectAt(state, index)) {}
    template <class Source>
        requires std::is_base_of_v<host::Proxy, Source>
    Object(const Source& source) : Object(source.object()) {}
    /// Adopts `content`, including one use of its cell.
    explicit Object(const host::Content& content) noexcept : content_(content) {}

    Object(const Object& other) noexcept : content_(other.content_) {
        if (content_.hasCell()) content_.cell->uses.fetch_add(1, std::memory_order_relaxed);
    }
    Object(Object&& other) noexcept : content_(std::exchange(other.content_, {})) {}
    Object& operator=(Object other) noexcept {
        std::swap(content_, other.content_);
        return *this;
    }
    ~Object() {
        if (content_.hasCell()) host::release(content_.cell);
    }

    /// The value's type, or Type::None if the handle is empty.
    [[nodiscard]] Type get_type() const noexcept { return content_.state.isLive() ? content_.type : Type::None; }
    /// Whether the handle holds a value other than nil. Unlike in Lua, `false` is valid.
    [[nodiscard]] bool valid() const noexcept { return get_type() > Type::Nil; }
    explicit operator bool() const noexcept { return valid(); }

    /// The main thread of the value's state, or null if the handle is empty.
    [[nodiscard]] lua_State* lua_state() const noexcept {
        lua_State* state = content_.state.store ? content_.state.store->mainState.load() : nullptr;
        return content_.state.isLive() ? state : nullptr;
    }

    /// Whether the value converts to `T`.
    template <class T>
    [[nodiscard]] bool is() const {
        return host::fits<T>(*this);
    }
    /// Converts the value to `T`, or throws. `T` may be a reference to a bound class.
    template <class T>
    [[nodiscard]] T as() const {
        return host::converted<T>(*this);
    }
    /// The same as `as<T>()`.
    template <class T = Object>
    [[nodiscard]] T get() const {
        return as<T>();
    }

    /// Pushes the value on `target`, which defaults to the main thread. Returns the number of values pushed: 1, or 0
    /// for an empty handle with no `target`.
    int push(lua_State* target = nullptr) const { return host::pushObject(*this, target); }

    /// A reference to the field `key`, which can be read, assigned, called or indexed further.
    template <class Key>
    FieldRef operator[](Key&& key) const;

    /// The value's metatable, ignoring `__metatable`, or nil.
    [[nodiscard]] Table metatable() const;
    /// Sets or, with nil, removes the metatable. Throws unless the value is a table, or a userdata that is not a bound
    /// object.
    void set_metatable(const Table& metatable) const;

    [[nodiscard]] const host::Content& content() const noexcept { return content_; }

private:
    friend class host::Operation;

    host::Content content_{};
};

/// Compares as Lua's `rawequal` does.
inline bool operator==(const Object& left, const Object& right) { return host::areEqual(left, right); }
inline bool operator==(const Object& value, Nil /*nothing*/) noexcept { return !value.valid(); }

/// A list that expands to one Lua value for each element, when it is returned from a bound function or passed as an
/// argument.
struct MultipleResults : std::vector<Object> {
    using vector::vector;
    MultipleResults() = default;
    MultipleResults(std::vector<Object> values) noexcept : vector(std::move(values)) {}
};

/// The results of a call, or its error message. Reading a result of a failed call throws that message.
class CallResult : public host::Proxy {
public:
    CallResult() = default;
    /// A failed call with the message `error`.
    LUAGLUE_API explicit CallResult(std::string_view error) noexcept;
    LUAGLUE_API CallResult(const CallResult& other);
    CallResult(CallResult&& other) noexcept
        : count_(std::exchange(other.count_, 0)),
          first_(std::move(other.first_)),
          more_(std::exchange(other.more_, nullptr)) {}
    CallResult& operator=(CallResult other) noexcept {
        std::swap(count_, other.count_);
        std::swap(more_, other.more_);
        first_ = std::move(other.first_);
        return *this;
    }
    ~CallResult() {
        if (more_) dropMore();
    }

    /// Whether the call succeeded. The error of a failed call that is never checked is printed to stderr.
    [[nodiscard]] bool valid() const noexcept {
        if (count_ == failed) markChecked();
        return count_ != failed;
    }
    explicit operator bool() const noexcept { return valid(); }
    /// The error message, which is empty if the call succeeded.
    [[nodiscard]] LUAGLUE_API const std::string& error() const noexcept;
    /// The number of results, which is 0 if the call failed.
    [[nodiscard]] int return_count() const noexcept { return valid() ? count_ : 0; }

    /// Converts result `index`, counted from 0, to `T`. A missing result gives an empty handle or optional, and throws
    /// for any other `T`.
    template <class T = Object>
    [[nodiscard]] T get(std::size_t index = 0) const {
        if (has(index)) return host::converted<T>(at(index));
        if constexpr (std::is_base_of_v<Object, T> || host::MayBeAbsent<T>) {
            if (valid()) return T();
        }
        throwMissing(index);
    }
    /// Converts the first result.
    template <host::ImplicitTarget T>
    operator T() const {
        return get<T>();
    }

    /// The first result, or an empty handle if there is none.
    [[nodiscard]] Object object() const { return valid() ? first_ : (throwMissing(0), Object()); }
    /// The type of result `index`, or Type::None if there is no such result.
    [[nodiscard]] Type get_type(std::size_t index = 0) const noexcept {
        return has(index) ? at(index).get_type() : Type::None;
    }
    /// All results.
    [[nodiscard]] LUAGLUE_API MultipleResults values() const;

    /// Calls the first result as a function. If this call failed, returns its error instead.
    template <class... Arguments>
    CallResult operator()(Arguments&&... arguments) const {
        if (count_ == failed) return *this;
        return host::attempt(
            [&] { return host::callObject(first_, {host::input(std::forward<Arguments>(arguments))...}); });
    }

private:
    friend class host::Operation;

    static constexpr int failed = -1;

    [[nodiscard]] bool has(std::size_t index) const noexcept {
        return index < static_cast<std::size_t>(return_count());
    }
    [[nodiscard]] const Object& at(std::size_t index) const noexcept { return index == 0 ? first_ : later(index); }
    [[nodiscard]] LUAGLUE_API const Object& later(std::size_t index) const noexcept;
    LUAGLUE_API void markChecked() const noexcept;
    LUAGLUE_API void dropMore() noexcept;
    [[noreturn]] LUAGLUE_API void throwMissing(std::size_t index) const;

    int count_ = 0;
    Object first_;
    /// The error and the results after the first, allocated separately so that a call with one result allocates
    /// nothing. For a failed call it is null only if memory ran out.
    host::MoreResults* more_ = nullptr;
};

template <class Run>
CallResult host::attempt(Run call) noexcept {
    try {
        return call();
    } catch (...) {
        return failedCall();
    }
}

namespace host {

/// `setField` for any C++ value. A callable becomes a Lua function that is named after `key`. Defined in
/// Conversions.hpp.
template <class Value>
void assign(const Object& parent, const Input& key, Value&& value, Access access);

template <class T>
T fieldAs(const Object& parent, const Input& key, Access access) {
    if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(getNumberField(parent, key, access));
    } else {
        return converted<T>(getField(parent, key, access), &key);
    }
}

template <class T, class Fallback>
T convertedOr(const Object& value, Fallback&& fallback) {
    if (value.valid() && fits<T>(value)) return converted<T>(value);
    return static_cast<T>(std::forward<Fallback>(fallback));
}

/// The result type of `get_or`: `T` if it is given, and otherwise the fallback's type, with std::string for a literal.
template <class T, class Fallback>
using OrType = std::conditional_t<
    !std::is_void_v<T>, T,
    std::conditional_t<std::is_same_v<std::decay_t<Fallback>, const char*>, std::string, std::decay_t<Fallback>>>;

}  // namespace host

/// A reference to `parent[key]`. Each use looks the field up again, with metamethods. The members that it shares with
/// Object and Table do the same as there.
///
/// If the parent is nil, the queries `valid`, `is`, `get_type` and `get_or` treat the field as nil, so
/// `lua["a"]["b"].valid()` does not throw.
class FieldRef : public host::Proxy {
public:
    LUAGLUE_API FieldRef(Object parent, const host::Input& key);
    FieldRef(const FieldRef&) = default;
    LUAGLUE_API ~FieldRef();

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): the value is read before it is written
    FieldRef& operator=(const FieldRef& other) { return *this = other.object(); }
    /// Assigns the field.
    template <class Value>
    FieldRef& operator=(Value&& value) {
        host::assign(parent_, key(), std::forward<Value>(value), access);
        return *this;
    }

    /// The field's current value.
    [[nodiscard]] LUAGLUE_API Object object() const;
    [[nodiscard]] Type get_type() const { return objectOrNil().get_type(); }
    [[nodiscard]] bool valid() const { return objectOrNil().valid(); }

    template <class T>
    [[nodiscard]] bool is() const {
        return host::fits<T>(objectOrNil());
    }
    template <class T>
    [[nodiscard]] T as() const {
        if constexpr (host::MayBeAbsent<T>) {
            if (parent_.get_type() == Type::Nil) return T();
        }
        return host::fieldAs<T>(parent_, key(), access);
    }
    template <class T = Object>
    [[nodiscard]] T get() const {
        return as<T>();
    }
    template <host::ImplicitTarget T>
    operator T() const {
        return as<T>();
    }

    template <class T = void, class Fallback>
    [[nodiscard]] host::OrType<T, Fallback> get_or(Fallback&& fallback) const {
        return host::convertedOr<host::OrType<T, Fallback>>(objectOrNil(), std::forward<Fallback>(fallback));
    }
    template <class T = Table>
    T get_or_create() const {
        return host::converted<T>(host::getOrCreateField(parent_, key()));
    }

    template <class Key>
    FieldRef operator[](Key&& key) const {
        return objectOrNil()[std::forward<Key>(key)];
    }
    template <class... Arguments>
    CallResult operator()(Arguments&&... arguments) const {
        return host::attempt([&] {
            const Object callee = object();
            if (callee.content().type != Type::Function) requireCallable(callee);
            return host::callObject(callee, {host::input(std::forward<Arguments>(arguments))...});
        });
    }

private:
    static constexpr host::Access access = host::Access::WithMetamethods;

    /// The field's value, or nil if the parent is nil.
    [[nodiscard]] Object objectOrNil() const { return parent_.get_type() == Type::Nil ? parent_ : object(); }
    [[nodiscard]] LUAGLUE_API host::Input key() const noexcept;
    /// Throws an error that names the field, unless its value has a `__call` metamethod.
    LUAGLUE_API void requireCallable(const Object& value) const;

    Object parent_;
    bool isNamed_;
    std::string name_;
    Object key_;
};

template <class Key>
FieldRef Object::operator[](Key&& key) const {
    return {*this, host::input(std::forward<Key>(key))};
}

}  // namespace lua_glue
