#pragma once

// What the cases that sweep/generate.lua writes are made of.

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "Harness.hpp"

namespace bench::sweep {

/// Makes one argument of a C++ call, for inputs of `size` elements.
using Fixture = std::shared_ptr<void> (*)(std::size_t size);
using Loop = void (*)(void* const* arguments, int times);

inline constexpr std::size_t mostArguments = 12;

struct Case {
    const char* name;
    bool isSized;
    /// A chunk that takes the size, makes the arguments, and returns a function that repeats the call.
    const char* script;
    Loop loop;  ///< Null if C++ has no such call.
    Fixture fixtures[mostArguments];
};

/// A chunk that takes `fontFile`, and defines the globals that the scripts use.
extern const char* const prelude;
extern const char* const fontFile;
extern const std::span<const Case> cases;
/// How many functions the stub has, counting each overload.
extern const std::size_t functionCount;

template <auto make>
std::shared_ptr<void> erased(std::size_t size) {
    return std::shared_ptr<decltype(make(size))>(new auto(make(size)));
}

template <class Call, class... T, std::size_t... I>
void repeat([[maybe_unused]] void* const* arguments, int times, std::index_sequence<I...> /*positions*/) {
    for (int time = 0; time < times; ++time) {
        if constexpr (std::is_void_v<std::invoke_result_t<Call, T&...>>) {
            Call{}(*static_cast<T*>(arguments[I])...);
            keep(time);
        } else {
            keep(Call{}(*static_cast<T*>(arguments[I])...));
        }
    }
}

/// `Call` is a generic lambda that drops out of overload resolution if its expression does not compile.
template <class... T, class Call>
constexpr Loop loopOf(Call /*call*/) {
    if constexpr (std::is_invocable_v<Call, T&...>) {
        return [](void* const* arguments, int times) {
            repeat<Call, T...>(arguments, times, std::index_sequence_for<T...>());
        };
    } else {
        return nullptr;
    }
}

}  // namespace bench::sweep
