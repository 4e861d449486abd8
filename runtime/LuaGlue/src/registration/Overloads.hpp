#pragma once

// The descriptors of functions that are registered at run time.
//
// Descriptors live in the memory of userdata, so they are valid while any closure can reach them, even after Lua has
// run their finalizers. Only the Binding is on the C++ heap.

#include <LuaGlue/Registration/Functions.hpp>

namespace lua_glue::host {

/// The special treatment that a function gets, besides running its callable.
enum class Role : std::uint8_t {
    Plain,
    Constructor,  ///< The result retains the objects that it was constructed from.
    Setter,       ///< The receiver retains the objects that were last assigned.
    Equality,     ///< `__eq`, which returns false when no overload matches.
    Unary,        ///< A unary metamethod, to which Lua passes the operand twice.
};

/// One registered C++ callable. In its userdata, it is followed by its Parameters and then by the text of its
/// signature.
struct alignas(Parameter) Callable {
    Binding* binding;  ///< Null once the binding has been destroyed.
    Signature signature;
    Role role;
    int required;     ///< The number of parameters that have no default.
    int running = 0;  ///< The number of calls in progress.
    bool isCollected = false;
    bool linksObjects = false;
    lua_Integer assignments = 0;  ///< For a setter of a container of pointers: the number of calls so far.

    [[nodiscard]] Parameter* parameters() noexcept { return reinterpret_cast<Parameter*>(this + 1); }
    [[nodiscard]] char* text() noexcept { return reinterpret_cast<char*>(parameters() + signature.count); }

    static Callable& of(const Overload& overload) noexcept {
        return reinterpret_cast<Callable*>(const_cast<Parameter*>(overload.parameters))[-1];
    }
};

/// The overloads of one Lua function. In its userdata, it is followed by its Overload array. The userdata's user values
/// are the Callables.
struct alignas(Overload) OverloadSet {
    int callableCount;
    bool isResolved = false;  ///< Whether `resolveClasses` has run successfully.

    [[nodiscard]] Overload* overloads() noexcept { return reinterpret_cast<Overload*>(this + 1); }

    /// The set whose first overload is `function`, or null if `function` is generated code.
    static OverloadSet* of(const Overload* function) noexcept;
    /// The set of a function that `withOverload` returned.
    static OverloadSet& of(const Object& function);
};

/// Returns a new Lua function with the overloads of `earlier` plus `binding`. `earlier` is nil or a result of this
/// function; any other function is an error.
Object withOverload(StateRef state, const Object& earlier, std::string_view name, Binding binding, Role role);

/// Looks up the ids of the classes among the parameters, and orders the overloads. Raises a Lua error that names a
/// class which is not bound.
void resolveClasses(lua_State* state, OverloadSet& set);

/// Implements the lua_CFunction of `set`: runs the overload that best matches the arguments on the stack.
int callOverloads(lua_State* state, OverloadSet& set);

/// The `body` of every registered overload.
int runCallable(Call& call);

/// Invokes a callable that has `linksObjects`, and makes and drops the links that its role and options call for.
int invokeAndLink(Call& call, Callable& callable);

/// Makes the object at `copy`, which was copied from all or a part of the object at `source`, retain what that retains.
void linkCopy(Call& call, int copy, int source);

/// Destroys the callable's Binding, or leaves that to the last call in progress.
void releaseBinding(Callable& callable) noexcept;

}  // namespace lua_glue::host
