#pragma once

// What may follow the callable in BindCallable and its kin. A string there is the function's documentation.

#include <cstdint>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace lua_glue {

/// What Lua gets when a function returns a pointer or a reference to a bound object.
enum class ReturnPolicy : std::uint8_t {
    Automatic,          ///< Copy for a const reference to a value, and otherwise what generated code gives.
    Copy,               ///< A copy that Lua owns.
    Move,               ///< The same, moved from the object.
    Reference,          ///< The object itself.
    ReferenceInternal,  ///< The object itself, which keeps the first argument alive and outlasts calls on it.
};

struct BindingOptions {
    ReturnPolicy policy = ReturnPolicy::Automatic;
    /// In each pair, the first keeps the second alive. Arguments count from 1, and 0 is the result.
    std::vector<std::pair<int, int>> keep_alive = {};
    std::string doc = {};
};

/// A default that `make()` gives anew for each call.
template <class Make>
struct DefaultFactory {
    explicit DefaultFactory(Make function) : make(std::move(function)) {}

    Make make;
};

/// The values of the last parameters, for calls that leave those out.
template <class... Values>
struct Defaults {
    explicit Defaults(Values... given) : values(std::move(given)...) {}

    std::tuple<Values...> values;
};

}  // namespace lua_glue
