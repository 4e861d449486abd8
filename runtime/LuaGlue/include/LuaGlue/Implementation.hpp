#pragma once

// What generated subclasses use to send their virtual functions to Lua.

#include <LuaGlue/Buffers.hpp>
#include <LuaGlue/Callback.hpp>

#include <algorithm>
#include <string_view>
#include <vector>

namespace lua_glue {

namespace detail {
struct ImplementedObject;
}

/// The Lua function for one virtual function, or none. It is looked up at each call, which follows the rules of
/// Callback.
class LUAGLUE_API Method {
public:
    /// Whether the script's function is to be called, and not the base's.
    explicit operator bool() const noexcept;

    template <class Result, class... Arguments>
    Result call(Arguments&&... arguments) const {
        const Method self = *this;  // The script may destroy the object that is being called.
        const auto prepare = [&self](lua_State* state) { return self.prepare(state); };
        return self.callback().call<std::remove_cv_t<Result>>(prepare, std::forward<Arguments>(arguments)...);
    }

    /// Copies the elements that the function returns to `buffer`, and gives their count. For nil or an error, the
    /// result is value-initialized.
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

    /// For a real-time thread. `take(state)` runs protected, with the `results` on top of the stack.
    template <class Take, class... Arguments>
    Outcome callInRealTime(int results, Take take, Arguments&&... arguments) const noexcept {
        return callback().runInRealTime([&](lua_State* state, Invocation& invocation) {
            invocation.call(state, prepare(state), results, std::forward<Arguments>(arguments)...);
            take(state);
        });
    }

    [[nodiscard]] Session& session() const noexcept { return callback().session(); }

    /// Queues an error as if the function had raised it on a native thread.
    void deferError(std::string_view message) const noexcept {
        callback().session().deferError(callback().label(), message);
    }

private:
    friend class Implementation;

    [[nodiscard]] const Callback& callback() const noexcept;

    /// Pushes the function and its `self`, if it has one. Returns how many arguments that is. May raise or throw.
    int prepare(lua_State* state) const;

    std::shared_ptr<detail::ImplementedObject> object_;
    const Virtual* virtual_ = nullptr;
    bool mayEnterVm_ = true;  ///< To see whether the script has added or removed the function.
};

/// The methods of one object, in the order of its class's virtual functions.
class LUAGLUE_API Implementation {
public:
    /// Accepts a table, and a function if exactly one method is required.
    static Match check(lua_State* state, int index, List<Virtual> virtuals, Why* why) noexcept;
    /// Checks the methods, which it finds through metatables too. `label` must be a literal. Throws; never raises.
    Implementation(lua_State* state, int index, List<Virtual> virtuals, const char* label);

    /// Moving copies, since the generated constructor's argument is used again by `attach`.
    Implementation(const Implementation&) = default;
    Implementation& operator=(const Implementation&) = default;

    /// Says which object these are the methods of. Throws; never raises.
    void attach(lua_State* state, TypeId id, void* object) const;

    const Method& operator[](std::size_t index) const noexcept { return methods_[index]; }
    /// For a policy, which may test the result on any thread. None if the class has no such virtual function.
    [[nodiscard]] Method named(std::string_view name) const;

private:
    std::vector<Method> methods_;
};

/// The first argument of the generated `Subclass`'s constructors.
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
