#pragma once

// Converts a std::function to a Lua function.

#include <LuaGlue/Bindings.hpp>
#include <LuaGlue/Callback.hpp>

namespace lua_glue {
namespace detail {

/// Pushes a closure that owns `function` and dispatches to `overload`. Inside `pushReferring`, the closure also keeps
/// the call's arguments alive, since `function` may have captured them. May raise a Lua error or throw.
LUAGLUE_API void pushFunction(lua_State* state, const Overload& overload, std::shared_ptr<void> function);

/// Returns the `function` of the running closure, and marks the arguments that it may have captured busy. Throws if one
/// of them has been closed.
LUAGLUE_API std::shared_ptr<void> runningFunction(lua_State* state);

/// The parameter type through which an argument of type `T` is read. A bound class is read by reference.
template <class T>
using ReadAs = std::conditional_t<BoundClass<std::remove_cvref_t<T>> && !std::is_reference_v<T>, const T&, T>;

template <class Result, class... Arguments>
struct FunctionPusher<Result(Arguments...)> {
    using Function = std::function<Result(Arguments...)>;

    static void push(lua_State* state, const Function& function) {
        if (!function) return lua_pushnil(state);
        static constexpr Parameter described[] = {parameter<ReadAs<Arguments>>..., Parameter{}};
        static constexpr Overload overload{body, described, "a C++ function()", sizeof...(Arguments),
                                           Overload::Last | Overload::Guarded};
        pushFunction(state, overload, std::make_shared<Function>(function));
    }

    static int body(Call& call) {
        const auto function = std::static_pointer_cast<Function>(runningFunction(call.state()));
        const auto run = [&]<std::size_t... Positions>(std::index_sequence<Positions...>) {
            return (*function)(call.arg<ReadAs<Arguments>>(Positions + 1)...);
        };
        if constexpr (std::is_void_v<Result>) {
            run(std::index_sequence_for<Arguments...>{});
            return 0;
        } else {
            auto result = run(std::index_sequence_for<Arguments...>{});
            call.push(result);
            return 1;
        }
    }
};

}  // namespace detail
}  // namespace lua_glue
