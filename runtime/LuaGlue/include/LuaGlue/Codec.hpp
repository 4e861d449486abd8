// The Codec template, which converts between Lua values and a C++ type, and the codecs of scalars and enums.
#pragma once

#include <LuaGlue/Descriptors.hpp>
#include <LuaGlue/Protect.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>

namespace lua_glue {

/// Converts `T` to and from Lua wherever it appears: in arguments, results, containers, fields and callbacks. A
/// specialization declares:
///
///     static constexpr const char* luaType = "...";          // the type's name in the stub and in errors
///     static bool check(lua_State*, int index);              // whether the value can be read
///     static T read(lua_State*, int index);                  // called only after check has passed
///     static void push(lua_State*, const T&);
///
/// The functions run in protected mode, so they may raise Lua errors. If `check` and `read` never raise and never run
/// Lua code, a codec may declare `static Match check(lua_State*, int index, Why*)` instead, which ranks overloads and
/// explains mismatches.
template <class T>
struct Codec;

/// Whether the codec of `T` has the `check` that returns a Match, and so needs no protected call.
template <class T>
concept RankedCodec = requires(lua_State* state, Why* why) { Codec<T>::check(state, 0, why); };

/// Returns how well the value at `index` fits `T`. On Match::None, writes the reason to `why` unless that is null. May
/// throw; raises no Lua error.
template <class T>
Match check(lua_State* state, int index, Why* why = nullptr) {
    if constexpr (RankedCodec<T>) {
        return Codec<T>::check(state, index, why);
    } else {
        bool fits = false;
        lua_pushvalue(state, index);
        protect(state, 1, 0, [&](lua_State* inner) { fits = Codec<T>::check(inner, 1); });
        if (fits) return Match::Exact;
        if constexpr (requires { Codec<T>::luaType; }) return expected(why, Codec<T>::luaType, state, index);
        return expected(why, "a value that the type's codec accepts", state, index);
    }
}

/// Converts the value at `index`, which must have passed `check<T>`. May throw; raises no Lua error.
template <class T>
T read(lua_State* state, int index) {
    if constexpr (RankedCodec<T>) {
        return Codec<T>::read(state, index);
    } else {
        std::optional<T> value;
        lua_pushvalue(state, index);
        protect(state, 1, 0, [&](lua_State* inner) { value.emplace(Codec<T>::read(inner, 1)); });
        return std::move(*value);  // NOLINT(bugprone-unchecked-optional-access): protect throws otherwise
    }
}

/// Pushes `value` through its codec. May raise a Lua error or throw.
template <class T>
void push(lua_State* state, T&& value) {
    Codec<std::remove_cvref_t<T>>::push(state, std::forward<T>(value));
}

/// Checks and reads the value at `index`; throws an error that starts with `what` if it does not fit.
template <class T>
T checkedRead(lua_State* state, int index, const char* what) {
    if (Why why; check<T>(state, index, &why) == Match::None) fail("%s: %s", what, why.text);
    return read<T>(state, index);
}

template <>
struct Codec<bool> {
    static Match check(lua_State* state, int index, Why* why) { return matchType(state, index, LUA_TBOOLEAN, why); }
    static bool read(lua_State* state, int index) { return lua_toboolean(state, index) != 0; }
    static void push(lua_State* state, bool value) { lua_pushboolean(state, static_cast<int>(value)); }
};

template <class T>
    requires std::is_floating_point_v<T>
struct Codec<T> {
    static Match check(lua_State* state, int index, Why* why) { return matchNumber(state, index, why); }
    static T read(lua_State* state, int index) { return static_cast<T>(lua_tonumber(state, index)); }
    static void push(lua_State* state, T value) { lua_pushnumber(state, static_cast<lua_Number>(value)); }
};

/// A base for the codec of a `T` that Lua sees as an integer from `Low` to `High`, inclusive.
template <class T, lua_Integer Low, lua_Integer High>
struct IntegerCodec {
    static constexpr lua_Integer low = Low;
    static constexpr lua_Integer high = High;
    static constexpr bool rounds = false;  ///< Whether fractions are rounded; see Rounded.hpp.

    /// Whether `T` is a 64-bit unsigned type. Lua sees its values from 2^63 up as negative integers.
    static constexpr bool wraps = !std::is_signed_v<T> && !std::is_enum_v<T> && Low < 0;

    static Match check(lua_State* state, int index, Why* why) {
        lua_Integer value = 0;
        return match(state, index, value, why);
    }

    static T read(lua_State* state, int index) {
        lua_Integer value = 0;
        if (match(state, index, value, nullptr) == Match::None) fail("an integer changed in use");
        return static_cast<T>(value);
    }

    static void push(lua_State* state, T value) { lua_pushinteger(state, static_cast<lua_Integer>(value)); }

private:
    static Match match(lua_State* state, int index, lua_Integer& value, Why* why) {
        return wraps ? matchUnsigned(state, index, value, why) : matchInteger(state, index, low, high, value, why);
    }
};

namespace detail {

// The range of a `T` among Lua's integers. These are variables because MSVC crashes on a `?:` in a base clause.

template <class T>
inline constexpr lua_Integer lowestInteger =
    sizeof(T) < sizeof(lua_Integer) ? static_cast<lua_Integer>((std::numeric_limits<T>::min)()) : LUA_MININTEGER;

template <class T>
inline constexpr lua_Integer highestInteger =
    sizeof(T) < sizeof(lua_Integer) ? static_cast<lua_Integer>((std::numeric_limits<T>::max)()) : LUA_MAXINTEGER;

}  // namespace detail

template <class T>
    requires std::is_integral_v<T>
struct Codec<T> : IntegerCodec<T, detail::lowestInteger<T>, detail::highestInteger<T>> {};

template <>
struct Codec<std::byte> : IntegerCodec<std::byte, 0, 255> {};

/// Wraps a parameter whose integers are sizes, counts or indices, so a negative number is an error and does not wrap
/// around. The generator adds the wrapper, because a template cannot tell std::size_t from std::uint64_t.
template <class T>
struct Size {
    T value;
};

template <class T>
struct Codec<Size<T>> {
    static Match check(lua_State* state, int index, Why* why) {
        const Match match = lua_glue::check<T>(state, index, why);
        return match == Match::None || hasNoNegative(state, index, why) ? match : Match::None;
    }

    static Size<T> read(lua_State* state, int index) { return {lua_glue::read<T>(state, index)}; }
};

template <class T>
    requires std::is_integral_v<T>
struct Codec<Size<T>> : IntegerCodec<T, 0, detail::highestInteger<T>> {
    static Size<T> read(lua_State* state, int index) {
        return {IntegerCodec<T, 0, detail::highestInteger<T>>::read(state, index)};
    }
};

namespace detail {

/// Whether `T` is a wrapper such as Size or Rounded, which changes how its `value` is checked.
template <class T>
inline constexpr bool isWrapper = false;

template <class T>
inline constexpr bool isWrapper<Size<T>> = true;

/// Like `read`, but returns the `value` inside a wrapper.
template <class T>
auto readUnwrapped(lua_State* state, int index) {
    if constexpr (isWrapper<T>) {
        return read<T>(state, index).value;
    } else {
        return read<T>(state, index);
    }
}

/// Describes an enum whose values are not contiguous, or are offset in Lua.
struct Enumeration {
    const char* path;  ///< The enum's dotted name in Lua.
    List<lua_Integer> values;
    lua_Integer offset;  ///< Added to each value in Lua.
    bool flags;          ///< Any bitwise OR of the values is valid too.
};

/// Accepts a valid value of the enum `type`, and stores it in `value` without the offset.
LUAGLUE_API Match matchEnumerator(lua_State* state, int index, const Enumeration& type, lua_Integer& value,
                                  Why* why) noexcept;

}  // namespace detail

/// A base for the codec of an enum that IntegerCodec cannot check, because its values have gaps or an offset.
template <class T, const detail::Enumeration& Type>
struct EnumCodec {
    static constexpr lua_Integer offset = Type.offset;

    static Match check(lua_State* state, int index, Why* why) {
        lua_Integer value = 0;
        return detail::matchEnumerator(state, index, Type, value, why);
    }

    static T read(lua_State* state, int index) {
        lua_Integer value = 0;
        if (detail::matchEnumerator(state, index, Type, value, nullptr) == Match::None) fail("an enum changed in use");
        return static_cast<T>(value);
    }

    static void push(lua_State* state, T value) {
        lua_pushinteger(state, static_cast<lua_Integer>(value) + Type.offset);
    }
};

}  // namespace lua_glue
