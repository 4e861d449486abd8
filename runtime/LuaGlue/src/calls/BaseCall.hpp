#pragma once

// `Base.f(self)` in a script's method, which must not come back to the script's own `f`.

#include "calls/RunningCallback.hpp"

#include <atomic>
#include <memory>

namespace lua_glue {

class Callback;

namespace detail {

/// What the methods of one object of a generated subclass share.
struct ImplementedObject {
    std::shared_ptr<Callback> callback;  ///< Holds the script's table, or its lone function.
    const void* table = nullptr;
    List<Virtual> virtuals;
    std::unique_ptr<std::atomic<bool>[]> isOverridden;  ///< For each of `virtuals`, when it was last looked up.
    TypeId id = 0;
    void* object = nullptr;  ///< Null until it has been constructed.
};

/// For a call that a running method makes: puts the method's object in the place of its table as argument 1, and sets
/// `baseCall` if `function` is a virtual function of a base. Throws; never raises.
void prepareBaseCall(lua_State* state, RunningCallback& running, const Overload& function);

}  // namespace detail
}  // namespace lua_glue
