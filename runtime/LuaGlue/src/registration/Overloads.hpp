#pragma once

// The descriptors of functions that are registered at run time.
//
// They are kept in userdata with no finalizer, so they last while any closure can reach them, whatever Lua has
// finalized. Only a Binding is native memory.

#include <LuaGlue/Registration/Functions.hpp>

namespace lua_glue::host {

/// What a function does besides running its callable.
enum class Role : std::uint8_t {
    Plain,
    Constructor,  ///< Its result keeps the objects that it was made from.
    Setter,       ///< Its receiver keeps the object that it was last given.
    Equality,
    Unary,  ///< Lua passes the operand twice.
};

/// One callable. Its Parameters and the text of its signature follow it in its userdata.
struct alignas(Parameter) Callable {
    Binding* binding;  ///< Null once it has been destroyed.
    Signature signature;
    Role role;
    int required;  ///< The arguments that have no default.
    int running = 0;
    bool isCollected = false;
    bool linksObjects = false;

    [[nodiscard]] Parameter* parameters() noexcept { return reinterpret_cast<Parameter*>(this + 1); }
    [[nodiscard]] char* text() noexcept { return reinterpret_cast<char*>(parameters() + signature.count); }

    static Callable& of(const Overload& overload) noexcept {
        return reinterpret_cast<Callable*>(const_cast<Parameter*>(overload.parameters))[-1];
    }
};

/// One Lua function. Its rows follow it in its userdata, whose user values are the callables.
struct alignas(Overload) OverloadSet {
    int callableCount;
    bool isResolved = false;  ///< Every class among the parameters has its id.

    [[nodiscard]] Overload* rows() noexcept { return reinterpret_cast<Overload*>(this + 1); }

    /// The set whose first row is `function`, or null if that is generated.
    static OverloadSet* of(const Overload* function) noexcept;
    /// The set behind a function that `withOverload` gave.
    static OverloadSet& of(const Object& function);
};

/// A function with the overloads of `earlier`, if that is one of these, and with `binding`.
Object withOverload(StateRef state, const Object& earlier, std::string_view name, Binding binding, Role role);

/// Gives the classes among the parameters their ids, or raises an error that names one that the state does not know.
void resolveClasses(lua_State* state, OverloadSet& set);

/// The whole of a lua_CFunction: runs the best overload for the arguments on the stack.
int callOverloads(lua_State* state, OverloadSet& set);

/// The body of every row.
int runCallable(Call& call);

/// Destroys the binding, or leaves that to the last call that is running.
void collect(Callable& callable) noexcept;

}  // namespace lua_glue::host
