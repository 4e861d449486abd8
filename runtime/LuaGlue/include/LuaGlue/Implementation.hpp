#pragma once

// Support for generated subclasses, which forward their virtual functions to a script's table of methods.

#include <LuaGlue/Buffers.hpp>
#include <LuaGlue/Callback.hpp>

#include <algorithm>
#include <string_view>
#include <vector>

namespace lua_glue {

namespace detail {
struct ImplementedObject;
}

/// A script's override of one virtual function, which may be absent. The Lua function is looked up again at each call.
/// Threads and errors are handled as in Callback::run.
class LUAGLUE_API Method {
public:
    /// Whether the script overrides the function. False, once, when the script is calling the base class's version.
    explicit operator bool() const noexcept;

    /// Calls the override and converts its result. If the call fails or is skipped, returns `Result{}`.
    template <class Result, class... Arguments>
    Result call(Arguments&&... arguments) const {
        const Method self = *this;  // A copy, because the script may destroy the object that owns this Method.
        const auto prepare = [&self](lua_State* state) { return self.prepare(state); };
        return self.callback().call<std::remove_cv_t<Result>>(prepare, std::forward<Arguments>(arguments)...);
    }

    /// Calls an override that returns elements, copies up to `capacity` of them to `buffer`, and returns their count.
    /// Returning more is an error. After nil or an error, returns `Result{}`.
    template <class Result, class Element, class... Arguments>
    Result fill(Element* buffer, std::uint64_t capacity, Arguments&&... arguments) const {
        Result result{};
        const Method self = *this;
        self.callback().run([&](lua_State* state, Invocation& invocation) {
            invocation.call(state, self.prepare(state), 1, std::forward<Arguments>(arguments)...);
            if (lua_isnil(state, -1)) return;
            const auto elements = checkedRead<Buffer<Element>>(state, -1, "bad result from a callback");
            if (elements.size() > capacity) fail("%s returned more than it was asked for", self.virtual_->name);
            std::copy_n(elements.data(), elements.size(), buffer);
            result = static_cast<Result>(elements.size());
        });
        return result;
    }

    /// Calls the override as Callback::runInRealTime does. Then runs `take(state)` in protected mode, with the
    /// override's `results` on top of the stack.
    template <class Take, class... Arguments>
    Outcome callInRealTime(int results, Take take, Arguments&&... arguments) const noexcept {
        return callback().runInRealTime([&](lua_State* state, Invocation& invocation) {
            invocation.call(state, prepare(state), results, std::forward<Arguments>(arguments)...);
            take(state);
        });
    }

    /// The session of the state that the override belongs to.
    [[nodiscard]] Session& session() const noexcept { return callback().session(); }

    /// Adds `message` to the deferred error queue, as if the override had raised it on a native thread.
    void deferError(std::string_view message) const noexcept {
        callback().session().deferError(callback().label(), message);
    }

private:
    friend class Implementation;

    [[nodiscard]] const Callback& callback() const noexcept;

    /// Pushes the Lua function and, if it came from a table, that table as `self`. Returns the number of arguments
    /// pushed. May raise a Lua error or throw.
    int prepare(lua_State* state) const;

    std::shared_ptr<detail::ImplementedObject> object_;
    const Virtual* virtual_ = nullptr;
    /// Whether `operator bool` may run Lua to see if the script has added or removed the override.
    bool mayEnterVm_ = true;
};

/// The overrides of one object: a Method for each virtual function of its class, in the order of `luaVirtuals`.
class LUAGLUE_API Implementation {
public:
    /// Accepts a table of methods. Also accepts a single function if exactly one virtual function is pure.
    static Match check(lua_State* state, int index, List<Virtual> virtuals, Why* why) noexcept;
    /// Looks up the overrides in the value at `index`, following `__index`. Throws if a required one is missing or one
    /// is not a function; raises no Lua error. `label` names the object in deferred errors, and must be a string
    /// literal.
    Implementation(lua_State* state, int index, List<Virtual> virtuals, const char* label);

    /// There is no move constructor, because `attach` is called on the argument after the generated constructor has
    /// taken it.
    Implementation(const Implementation&) = default;
    Implementation& operator=(const Implementation&) = default;

    /// Records the newly constructed `object`, of class `id`, that these overrides belong to. May throw; raises no Lua
    /// error.
    void attach(lua_State* state, TypeId id, void* object) const;

    const Method& operator[](std::size_t index) const noexcept { return methods_[index]; }
    /// The Method of the virtual function `name`, or an absent one if the class has none. Testing the result never
    /// enters the VM, so a threading policy may do that on any thread.
    [[nodiscard]] Method named(std::string_view name) const;

private:
    std::vector<Method> methods_;
};

/// The type of the first parameter of each constructor of the generated `Subclass`.
template <class Subclass>
struct Methods : Implementation {
    using Implementation::Implementation;
};

template <class Subclass>
struct Codec<Methods<Subclass>> {
    static Match check(lua_State* state, int index, Why* why) {
        return Implementation::check(state, index, Subclass::luaVirtuals, why);
    }

    static Methods<Subclass> read(lua_State* state, int index) {
        return {state, index, Subclass::luaVirtuals, Subclass::luaName};
    }
};

}  // namespace lua_glue
