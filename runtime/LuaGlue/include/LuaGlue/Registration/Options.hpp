#pragma once

// The options that may follow the callable in BindCallable and the other Bind functions, in any order. A string in that
// position is the function's documentation.

#include <cstdint>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace lua_glue {

/// What Lua gets when a function returns a pointer or a reference to a bound object.
enum class ReturnPolicy : std::uint8_t {
    /// Copies a const reference to a class with value semantics. Otherwise gives a reference, as generated code does.
    Automatic,
    Copy,       ///< A copy that Lua owns.
    Move,       ///< A new object that Lua owns, move-constructed from the result.
    Reference,  ///< A reference to the object, which the host must keep alive.
    /// A reference that keeps the first argument alive, and stays valid after later calls on that argument.
    ReferenceInternal,
};

/// All options except default arguments, in one struct.
struct BindingOptions {
    ReturnPolicy policy = ReturnPolicy::Automatic;
    /// In each pair, the first value keeps the second alive. Arguments are numbered from 1, and 0 is the result.
    std::vector<std::pair<int, int>> keep_alive = {};
    std::string doc = {};  ///< Shown after the signature in error messages.
    /// The method stores none of its pointer arguments. Without this or `keep_alive`, a non-const method keeps them.
    bool borrows = false;
    /// The method stops storing its object arguments, as `remove` does, so the receiver no longer keeps them.
    bool releases = false;
};

/// A default argument that is created by calling `make()` at each call that omits it.
template <class Make>
struct DefaultFactory {
    explicit DefaultFactory(Make function) : make(std::move(function)) {}

    Make make;
};

/// The default arguments of the last parameters. Each is a value or a DefaultFactory.
template <class... Values>
struct Defaults {
    explicit Defaults(Values... given) : values(std::move(given)...) {}

    std::tuple<Values...> values;
};

}  // namespace lua_glue
