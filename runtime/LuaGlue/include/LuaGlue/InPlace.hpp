#pragma once

// Fast paths that read and write the entries of a table in the table's own memory. Each handles only the values that a
// codec would accept unchanged, and leaves any other to the codec.

#include <LuaGlue/Form.hpp>
#include <LuaGlue/Objects.hpp>

#include <algorithm>
#include <vector>

// Marks a loop over a table's elements. GCC compiles LuaSF's bindings with -O1, which is too little for these loops.
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define LUAGLUE_ARRAY_LOOP __attribute__((optimize("O3")))
#else
#define LUAGLUE_ARRAY_LOOP
#endif

namespace lua_glue::detail {

/// Whether Lua sees a `T` as an integer in a range, which a slot holds as it is.
template <class T>
concept Ranged = requires { Codec<T>::low; };

/// What `readUnwrapped<T>` returns.
template <class T>
using Unwrapped = decltype(readUnwrapped<T>(nullptr, 0));

template <class T>
concept ReadableInPlace =
    (std::is_floating_point_v<T> || std::is_same_v<T, bool> || Ranged<T> || (BoundClass<T> && Bound<T>::isValue)) &&
    std::is_default_constructible_v<T> && std::is_copy_assignable_v<T>;

/// Reads a value as `Codec<T>` would, and returns its rank. Match::None means that only the codec can tell.
template <ReadableInPlace T, class Result>
LUAGLUE_INLINE Match readInPlace(Tag tag, const Payload& payload, Result& result) noexcept {
    if constexpr (std::is_floating_point_v<T>) {
        if (!readNumber(tag, payload, result)) return Match::None;
        return tag == Tag::Float ? Match::Exact : Match::Numeric;
    } else if constexpr (std::is_same_v<T, bool>) {
        result = tag == Tag::True;
        return tag == Tag::True || tag == Tag::False ? Match::Exact : Match::None;
    } else if constexpr (Ranged<T>) {
        constexpr lua_Integer low = Codec<T>::wraps ? 0 : Codec<T>::low;
        if (LUAGLUE_RARELY(tag != Tag::Integer || payload.integer < low || payload.integer > Codec<T>::high)) {
            return Match::None;
        }
        result = static_cast<Result>(payload.integer);
        return Match::Exact;
    } else {
        if (LUAGLUE_RARELY(tag != Tag::Userdata)) return Match::None;
        const Value value{{payload.object}, tag};
        const Form* form = cachedForm(value);
        if (LUAGLUE_RARELY(!form || form->id != Bound<T>::id || form->storage != Storage::Bare)) return Match::None;
        result = *static_cast<const T*>(memoryOf(value, Bound<T>::nestedCount));
        return Match::Exact;
    }
}

/// The table at `index` and its `length`, if it is not empty and has no entry but the first `length` of its array part.
/// Some of those may be nil.
LUAGLUE_API const Table* peekSequence(lua_State* state, int index, std::size_t& length);

/// The fast path of `matchSequence`. Match::None means that it cannot tell.
template <class T>
LUAGLUE_ARRAY_LOOP Match matchArray(lua_State* state, int index) {
    if constexpr (ReadableInPlace<T> && !isWrapper<T>) {
        std::size_t length = 0;
        const Table* table = peekSequence(state, index, length);
        if (!table) return Match::None;
        Match worst = Match::Exact;
        for (std::size_t position = 0; position < length; ++position) {
            T element = T();
            worst = (std::max)(worst, readInPlace<T>(table->tags()[position], table->payloadAt(position), element));
        }
        return worst;
    } else {
        return Match::None;
    }
}

/// Fills the empty `elements` with up to `size` from the table's array part. The caller reads the rest.
template <class T>
LUAGLUE_ARRAY_LOOP void readArray(lua_State* state, int index, std::size_t size, std::vector<T>& elements) {
    if constexpr (ReadableInPlace<T> && !isWrapper<T> && !std::is_same_v<T, bool>) {
        const Table* table = peekTable(state, index);
        if (!table || size == 0 || size > table->arraySize) return;
        elements.resize(size);
        const Tag* tags = table->tags();
        const Payload* first = &table->payloadAt(0);
        T* results = elements.data();
        std::size_t count = 0;
        while (count < size && readInPlace<T>(tags[count], *(first - count), results[count]) != Match::None) ++count;
        elements.resize(count);
    }
}

/// Fills the array part of the new table on top of the stack with numbers, which need no write barrier. Returns false,
/// and writes nothing, if the elements are of another type or do not fit.
template <class T, class Range>
LUAGLUE_ARRAY_LOOP bool writeArray(lua_State* state, const Range& range) noexcept {
    if constexpr ((std::is_floating_point_v<T> || (std::is_integral_v<T> && Ranged<T>)) && requires { range.data(); }) {
        const Table* table = peekTable(state, -1);
        const std::size_t size = range.size();
        if (!table || size == 0 || size > table->arraySize) return false;
        const T* numbers = range.data();
        auto* first = const_cast<Payload*>(&table->payloadAt(0));
        for (std::size_t position = 0; position < size; ++position) {
            if constexpr (std::is_floating_point_v<T>) {
                (first - position)->number = static_cast<lua_Number>(numbers[position]);
            } else {
                (first - position)->integer = static_cast<lua_Integer>(numbers[position]);
            }
        }
        std::fill_n(const_cast<Tag*>(table->tags()), size, std::is_floating_point_v<T> ? Tag::Float : Tag::Integer);
        return true;
    } else {
        return false;
    }
}

}  // namespace lua_glue::detail
