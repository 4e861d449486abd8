#pragma once

// What stands for memory elsewhere: spans, C arrays, and text that native code goes on pointing at.

#include <LuaGlue/Containers.hpp>
#include <LuaGlue/Strings.hpp>

#include <algorithm>
#include <climits>
#include <memory>
#include <span>

namespace lua_glue {

/// A copy that lasts as long as the process. Equal texts share one.
LUAGLUE_API std::string_view intern(std::string_view text);
inline const char* intern(const char* text) { return text ? intern(std::string_view(text)).data() : nullptr; }

/// Makes `object` last as long as the process, for C code that never says when it has done with a pointer.
LUAGLUE_API void* persist(std::shared_ptr<void> object);

/// Pads `text` with NULs, for a call that may write `capacity` bytes to it. One more NUL always ends it.
template <class Capacity>
void reserveText(std::string& text, Capacity capacity) {
    if (!std::cmp_less(text.size(), capacity)) fail("a text of %zu bytes needs a larger capacity", text.size());
    if (std::cmp_greater(capacity, INT_MAX)) fail("a buffer holds at most %d bytes", INT_MAX);
    text.resize(static_cast<std::size_t>(capacity));
}

template <class T, std::size_t Extent>
struct Codec<std::span<T, Extent>> {
    using Element = std::remove_const_t<T>;

    static void push(lua_State* state, std::span<const Element> elements) {
        if constexpr (std::is_copy_constructible_v<Element> && !std::is_pointer_v<Element>) {
            // Filling a table can run finalizers, which could free the original.
            std::vector<Element> copy(elements.begin(), elements.end());
            protect(state, 0, 1, [&](lua_State* inner) { lua_glue::push(inner, std::move(copy)); });
        } else {
            // Pointers need this frame, in which their owner is busy.
            detail::pushSequence<Element>(state, elements, elements.size());
        }
    }
};

/// A C array as a `std::array`, or one of `char` as the text before its first NUL.
template <class T, std::size_t N>
auto copyOfArray(const T (&elements)[N]) {
    if constexpr (std::is_same_v<T, char>) {
        return std::string(elements, std::find(elements, elements + N, '\0'));
    } else if constexpr (std::is_array_v<T>) {
        return [&]<std::size_t... Positions>(std::index_sequence<Positions...>) {
            return std::array<decltype(copyOfArray(elements[0])), N>{copyOfArray(elements[Positions])...};
        }(std::make_index_sequence<N>{});
    } else if constexpr (!std::is_trivially_destructible_v<T>) {
        return std::vector<T>(elements, elements + N);  // GCC 12 can crash on std::to_array of these.
    } else {
        return std::to_array(elements);
    }
}

template <std::size_t N>
void assignArray(char (&letters)[N], const std::string& text) {
    if (text.size() >= N) fail("the text must be shorter than %zu bytes", N);
    std::fill(std::copy(text.begin(), text.end(), letters), letters + N, '\0');
}

template <class T, class Source, std::size_t N>
void assignArray(T (&elements)[N], const std::array<Source, N>& source) {
    for (std::size_t i = 0; i < N; ++i) {
        if constexpr (std::is_array_v<T>) {
            assignArray(elements[i], source[i]);
        } else {
            elements[i] = source[i];
        }
    }
}

}  // namespace lua_glue
