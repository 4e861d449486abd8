#pragma once

// Chooses at compile time how to convert between a C++ value and a handle. Numbers, booleans and handles need no codec,
// and can be read without entering the VM.

#include <LuaGlue/Parameters.hpp>
#include <LuaGlue/Values/Codecs.hpp>
#include <LuaGlue/Values/StackAccess.hpp>

namespace lua_glue::host {

template <class T>
inline constexpr bool isTuple = false;
template <class... Elements>
inline constexpr bool isTuple<std::tuple<Elements...>> = true;
template <class First, class Second>
inline constexpr bool isTuple<std::pair<First, Second>> = true;

template <class T>
inline constexpr bool isOptional = false;
template <class T>
inline constexpr bool isOptional<std::optional<T>> = true;

/// Whether the value API converts `T` with DefaultCodec even where generated code has its own codec. DefaultCodec
/// accepts nil as a null pointer, and its std::function throws when the Lua function fails.
template <class T>
inline constexpr bool hasHostRules = isFunctionWrapper<T> || std::is_same_v<T, const char*> || std::is_same_v<T, void*>;
template <class T>
inline constexpr bool hasHostRules<std::optional<T>> = isFunctionWrapper<T>;
template <detail::BoundTarget T>
inline constexpr bool hasHostRules<T*> = true;
template <detail::BoundTarget T>
inline constexpr bool hasHostRules<std::shared_ptr<T>> = true;
template <detail::BoundTarget T>
inline constexpr bool hasHostRules<std::unique_ptr<T>> = true;

template <class T>
concept UsesDefaultCodec = hasHostRules<T> || std::is_base_of_v<DefaultCodec<T>, Codec<T>>;

/// Whether `T` is a template with a std::function among its arguments, at any depth.
template <class T>
inline constexpr bool holdsFunctionWrapper = isFunctionWrapper<T>;
template <template <class...> class Container, class... Elements>
    requires(!isFunctionWrapper<Container<Elements...>>)
inline constexpr bool holdsFunctionWrapper<Container<Elements...>> = (holdsFunctionWrapper<Elements> || ...);
template <class T, std::size_t N>
inline constexpr bool holdsFunctionWrapper<std::array<T, N>> = holdsFunctionWrapper<T>;

template <class T>
constexpr void requireCodec() {
    static_assert(!holdsFunctionWrapper<T> || !TypeName<T>().starts_with("std::"),
                  "a std::function in a container could not report its script's errors: use lua_glue::Function");
}

template <class T>
Match matchValue(lua_State* state, int index, Why* why) {
    if constexpr (UsesDefaultCodec<T>) {
        return DefaultCodec<T>::check(state, index, why);
    } else {
        requireCodec<T>();
        return lua_glue::check<T>(state, index, why);
    }
}

template <class T>
void constructValue(lua_State* state, int index, void* storage) {
    if constexpr (UsesDefaultCodec<T>) {
        ::new (storage) T(DefaultCodec<T>::read(state, index));
    } else {
        ::new (storage) T(lua_glue::read<T>(state, index));
    }
}

template <class T>
inline constexpr Conversion conversion = detail::conversionTo<T>(matchValue<T>, constructValue<T>);

template <class T>
inline constexpr Conversion referenceConversion = detail::conversionTo<T*>(matchReference<T>, constructValue<T*>);

/// Pushes the value at `data`. `T` is its forwarded type, so an rvalue is moved from.
template <class T>
void pushValue(lua_State* state, void* data) {
    using Plain = std::remove_cvref_t<T>;
    auto& value = *static_cast<std::remove_reference_t<T>*>(data);
    if constexpr (UsesDefaultCodec<Plain>) {
        DefaultCodec<Plain>::push(state, static_cast<T&&>(value));
    } else {
        requireCodec<Plain>();
        Codec<Plain>::push(state, static_cast<T&&>(value));
    }
    if constexpr (isTuple<Plain>) {
        lua_pushinteger(state, static_cast<lua_Integer>(std::tuple_size_v<Plain>));
        lua_setfield(state, -2, "n");
    }
}

inline Input inputOf(Input::Kind kind, const void* data, std::size_t size = 0) noexcept {
    Input made;
    made.kind = kind;
    made.data = data;
    made.size = size;
    return made;
}

/// An Input that owns the value that it points at.
template <class T>
struct OwningInput : Input {
    explicit OwningInput(T held) : value(std::move(held)) { static_cast<Input&>(*this) = input(value); }
    OwningInput(const OwningInput&) = delete;
    OwningInput& operator=(const OwningInput&) = delete;
    ~OwningInput() = default;

    T value;
};

template <class T>
concept NativePointerType = std::is_pointer_v<T> && Pointee<std::remove_pointer_t<T>> && UsesDefaultCodec<T>;

template <class T>
Input plainInput(T&& value) noexcept {
    using Plain = std::remove_cvref_t<T>;
    using Kind = Input::Kind;
    Input made;
    if constexpr (std::is_floating_point_v<Plain>) {
        made.kind = Kind::Number;
        made.number = static_cast<lua_Number>(value);
    } else if constexpr (std::is_integral_v<Plain>) {
        made.kind = std::is_same_v<Plain, bool> ? Kind::Boolean : Kind::Integer;
        made.integer = static_cast<lua_Integer>(value);  // NOLINT(bugprone-signed-char-misuse): a number, not a letter
    } else if constexpr (std::is_same_v<Plain, std::string> || std::is_same_v<Plain, std::string_view>) {
        made = inputOf(Kind::Text, value.data(), value.size());
    } else if constexpr (std::is_same_v<std::decay_t<T>, const char*> || std::is_same_v<std::decay_t<T>, char*>) {
        if (const char* text = value) made = inputOf(Kind::Text, text, std::char_traits<char>::length(text));
    } else if constexpr (std::is_base_of_v<Object, Plain>) {
        made = inputOf(Kind::Handle, static_cast<const Object*>(&value));
    } else if constexpr (std::is_same_v<Plain, MultipleResults>) {
        made = inputOf(Kind::Many, &value);
    } else if constexpr (std::is_same_v<Plain, Nil> || std::is_null_pointer_v<Plain> ||
                         std::is_same_v<Plain, std::nullopt_t>) {
        made.kind = Kind::Nil;
    } else if constexpr (NativePointerType<Plain>) {
        using Target = std::remove_pointer_t<Plain>;
        static_assert(Native<Target>, "only an object of a bound class can be passed by pointer");
        if (value) made = inputOf(std::is_const_v<Target> ? Kind::ConstPointer : Kind::Pointer, value);
        made.type = &targetInfo<Target>;
    } else {
        made = inputOf(Kind::Custom, std::addressof(value));
        made.push = pushValue<T>;
    }
    return made;
}

template <class T>
auto input(T&& value) {
    using Plain = std::remove_cvref_t<T>;
    if constexpr (std::is_base_of_v<Proxy, Plain>) {
        return OwningInput<Object>(value.object());
    } else if constexpr (std::is_same_v<Plain, Arguments>) {
        return OwningInput<MultipleResults>(value.values());
    } else if constexpr (std::is_function_v<Plain>) {
        return OwningInput<Plain*>(value);
    } else {
        return plainInput(std::forward<T>(value));
    }
}

template <class Value>
void assign(const Object& parent, const Input& key, Value&& value, Access access) {
    if constexpr (PlainCallable<std::decay_t<Value>> || isFunctionWrapper<std::decay_t<Value>>) {
        setField(parent, key, input(makeFunction(parent.content().state, key, std::forward<Value>(value))), access);
    } else {
        setField(parent, key, input(std::forward<Value>(value)), access);
    }
}

/// Whether the handle's value can be read as a `T` with no conversion. If not, the codec decides.
template <class T>
bool holdsExactly(const Object& value) noexcept {
    const Type type = value.get_type();
    if constexpr (std::is_same_v<T, bool>) {
        return type == Type::Boolean;
    } else if constexpr (std::is_floating_point_v<T>) {
        return type == Type::Number;
    } else if constexpr (std::is_integral_v<T>) {
        const Content& content = value.content();
        return type == Type::Number && content.isInteger && content.integer >= Codec<T>::low &&
               content.integer <= Codec<T>::high;
    } else if constexpr (std::is_same_v<T, Object>) {
        return type != Type::None;
    } else {
        return type == T::heldType;
    }
}

/// Whether `T` is a reference to a bound class, which is read as the object itself and not as a copy.
template <class T>
concept ReferenceResult = std::is_reference_v<T> && Native<std::remove_reference_t<T>>;

template <class T>
bool fits(const Object& value) {
    using Plain = std::remove_cvref_t<T>;
    if constexpr (std::is_base_of_v<Object, Plain> || std::is_floating_point_v<Plain> || std::is_same_v<Plain, bool>) {
        return holdsExactly<Plain>(value);
    } else if constexpr (ReferenceResult<T>) {
        return matches(value, matchReference<std::remove_reference_t<T>>);
    } else {
        return matches(value, matchValue<Plain>);
    }
}

template <class T>
T convertedBy(const Conversion& chosen, const Object& value, const Input* key) {
    alignas(T) std::byte storage[sizeof(T)];  // NOLINT(bugprone-sizeof-expression): a pointer is a value here
    convert(value, chosen, storage, key);
    return detail::takeFrom<T>(storage);
}

template <class T>
T converted(const Object& value, const Input* key) {
    using Plain = std::remove_cvref_t<T>;
    static_assert(!std::is_reference_v<T> || ReferenceResult<T>,
                  "only an object of a bound class can be read as a reference");
    if constexpr (std::is_reference_v<T>) {
        using Target = std::remove_reference_t<T>;
        return *convertedBy<Target*>(referenceConversion<Target>, value, key);
    } else if constexpr (std::is_same_v<Plain, Object>) {
        return value;
    } else if constexpr (std::is_base_of_v<Object, Plain>) {
        if (!value.valid() || holdsExactly<Plain>(value)) return Plain(value);
        using Handle = TypedHandle<Plain::heldType>;
        return Plain(convertedBy<Object>(
            detail::conversionTo<Object>(HandleCodec<Handle, Match::Exact>::check, constructValue<Object>), value,
            key));
    } else {
        if constexpr (std::is_arithmetic_v<Plain>) {
            const Content& content = value.content();
            if (holdsExactly<Plain>(value)) [[likely]] {
                const bool isFloat = std::is_floating_point_v<Plain> && !content.isInteger;
                return isFloat ? static_cast<Plain>(content.number) : static_cast<Plain>(content.integer);
            }
        }
        return convertedBy<Plain>(conversion<Plain>, value, key);
    }
}

}  // namespace lua_glue::host
