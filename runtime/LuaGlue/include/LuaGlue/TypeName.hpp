#pragma once

// The compiler's name of a type, which identifies the type in every shared library without RTTI.

#include <LuaGlue/Descriptors.hpp>

#include <string_view>
#include <type_traits>

namespace lua_glue {
namespace detail {

template <class T>
constexpr const char* signatureWith() {
#if defined(_MSC_VER) && !defined(__clang__)
    return __FUNCSIG__;
#else
    return __PRETTY_FUNCTION__;
#endif
}

/// Removes the keyword that MSVC puts before the name of a class or an enum.
constexpr std::string_view withoutKeyword(std::string_view name) noexcept {
    constexpr std::string_view keywords[] = {"class ", "struct ", "union ", "enum "};
    for (const std::string_view keyword : keywords) {
        if (name.starts_with(keyword)) return name.substr(keyword.size());
    }
    return name;
}

/// Extracts `T` from the text of `signatureWith<T>()`, by comparing it with the text for a known type.
constexpr std::string_view typeInSignature(std::string_view signature) noexcept {
    constexpr std::string_view sample = signatureWith<double>();
    constexpr std::string_view sampleType = "double";
    constexpr std::size_t start = sample.find(sampleType);
    const std::string_view name = signature.substr(start, signature.size() - sample.size() + sampleType.size());
    return withoutKeyword(name.substr(0, name.find_last_not_of(' ') + 1));
}

/// A hash of a type's name that ignores spaces and keywords, in which compilers differ.
constexpr TypeId keyOfName(std::string_view name) noexcept {
    TypeId hash = typeIdOf("");
    while (!name.empty()) {
        name = withoutKeyword(name);
        const std::string_view word = name.substr(0, name.find_first_of(" <,("));
        const std::string_view end = name.substr(word.size(), 1);
        hash = typeIdOf(end == " " ? "" : end, typeIdOf(word, hash));
        name.remove_prefix(word.size() + end.size());
    }
    return hash;
}

}  // namespace detail

/// The name of `T` without const and references, as the compiler spells it.
template <class T>
constexpr std::string_view TypeName() noexcept {
    constexpr std::string_view name = detail::typeInSignature(detail::signatureWith<std::remove_cvref_t<T>>());
    return name;
}

}  // namespace lua_glue
