#pragma once

// Conversions for types that point at memory they do not own: spans, C arrays, and strings whose pointer native code
// stores.

#include <LuaGlue/Containers.hpp>
#include <LuaGlue/Strings.hpp>

#include <algorithm>
#include <climits>
#include <memory>
#include <span>

namespace lua_glue {

/// Returns a NUL-terminated copy of `text` that lives until the process exits. Equal texts share one copy.
LUAGLUE_API std::string_view intern(std::string_view text);
inline const char* intern(const char* text) { return text ? intern(std::string_view(text)).data() : nullptr; }

/// Keeps `object` alive until the process exits, and returns its address. It serves C APIs that never say when they
/// have finished with a pointer.
LUAGLUE_API void* persist(std::shared_ptr<void> object);

/// Pads `text` with NULs to `capacity` bytes, for a function that may write that many. The string's own terminator
/// follows them. Throws unless `text` is shorter than `capacity`.
template <class Capacity>
void reserveText(std::string& text, Capacity capacity) {
    if (!std::cmp_less(text.size(), capacity)) fail("a text of %zu bytes needs a larger capacity", text.size());
    if (std::cmp_greater(capacity, INT_MAX)) fail("a buffer holds at most %d bytes", INT_MAX);
    text.resize(static_cast<std::size_t>(capacity));
}

/// A span result is copied to a table.
template <class T, std::size_t Extent>
struct Codec<std::span<T, Extent>> {
    using Element = std::remove_const_t<T>;

    static void push(lua_State* state, std::span<const Element> elements) {
        if constexpr (std::is_copy_constructible_v<Element> && !std::is_pointer_v<Element>) {
            // Copied first, because filling a table can run finalizers, which could free the span's memory.
            std::vector<Element> copy(elements.begin(), elements.end());
            protect(state, 0, 1, [&](lua_State* inner) { lua_glue::push(inner, std::move(copy)); });
        } else {
            // Pointers are pushed in the current stack frame, where `pushReferring` has put their possible owners.
            detail::pushSequence<Element>(state, elements, elements.size());
        }
    }
};

/// Copies a C array to a standard container. A `char` array becomes a string of the text before its first NUL.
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

/// Copies `text` to a `char` array, and fills the rest with NULs. Throws if the text and one NUL do not fit.
template <std::size_t N>
void assignArray(char (&letters)[N], const std::string& text) {
    if (text.size() >= N) fail("the text must be shorter than %zu bytes", N);
    std::fill(std::copy(text.begin(), text.end(), letters), letters + N, '\0');
}

/// Copies `source` to a C array, which may have several dimensions.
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
