#pragma once

// Base calls: an override calls `Base.f(self)`, which must run the C++ base's `f` and not dispatch back to the
// override.

#include "calls/RunningCallback.hpp"

#include <atomic>
#include <memory>

namespace lua_glue {

class Callback;

namespace detail {

/// The state that all Methods of one object of a generated subclass share.
struct ImplementedObject {
    std::shared_ptr<Callback> callback;  ///< Holds the script's table of methods, or its single function.
    const void* table = nullptr;         ///< The address of that table. Null for a single function.
    List<Virtual> virtuals;
    std::unique_ptr<std::atomic<bool>[]> isOverridden;  ///< For each of `virtuals`, the result of the last lookup.
    TypeId id = 0;
    void* object = nullptr;  ///< The C++ object. Null until its constructor has returned.
};

/// Prepares a call that a running override makes. If argument 1 is the override's table, replaces it with the C++
/// object. If the call is a base call, sets `running.baseCall`. May throw; raises no Lua error.
void prepareBaseCall(lua_State* state, RunningCallback& running, const Overload& function);

}  // namespace detail
}  // namespace lua_glue
