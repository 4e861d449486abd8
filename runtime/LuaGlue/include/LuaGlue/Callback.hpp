#pragma once

// Lua functions that native code calls.

#include <LuaGlue/Containers.hpp>
#include <LuaGlue/Objects.hpp>
#include <LuaGlue/Session.hpp>

#include <functional>
#include <memory>

namespace lua_glue {

namespace detail {
struct CallbackBook;
struct Control;
}  // namespace detail

/// One run of a callback. References that it lends to Lua raise once it is over.
class LUAGLUE_API Invocation {
public:
    Invocation() = default;
    Invocation(const Invocation&) = delete;
    Invocation& operator=(const Invocation&) = delete;
    ~Invocation();

    /// Pushes a callback's argument: a copy, or for a reference to a resource a loan. May raise or throw.
    template <class T>
    void push(lua_State* state, T&& argument) {
        using Plain = std::remove_cvref_t<T>;
        if constexpr (!BoundClass<Plain>) {
            lua_glue::push(state, std::forward<T>(argument));
        } else if constexpr (!Bound<Plain>::isValue && std::is_reference_v<T>) {
            lend(state, &argument);
        } else {
            lua_glue::push(state, std::forward<T>(argument));
            if constexpr (!Bound<Plain>::isValue) keepCallersArguments(state);
        }
    }

    /// Pushes a live reference, or nil. May raise or throw.
    template <class T>
    void lend(lua_State* state, T* object) {
        using Plain = std::remove_const_t<T>;
        lend(state, Bound<Plain>::id, const_cast<Plain*>(object), std::is_const_v<T>);
    }

private:
    friend class Callback;

    void lend(lua_State* state, TypeId id, void* object, bool readOnly);
    /// The copy on top of the stack may point at anything that the running call was given.
    void keepCallersArguments(lua_State* state);

    detail::Control* loans_ = nullptr;
    const void* caller_ = nullptr;
};

/// A Lua value, usually a function, held by native code. It is anchored in the registry until the running call hands it
/// to an object (Call::anchorCallbacks); from then on it lasts as long as that object or a copy of it is reachable.
/// Any thread may use or destroy it.
class LUAGLUE_API Callback {
public:
    /// Holds the value at `index`. `label` names it in deferred errors and must be a literal. Throws; never raises.
    static std::shared_ptr<Callback> hold(lua_State* state, int index, const char* label);

    Callback(const Callback&) = delete;
    Callback& operator=(const Callback&) = delete;
    ~Callback();

    [[nodiscard]] Session& session() const noexcept { return *session_; }
    [[nodiscard]] const char* label() const noexcept { return label_; }

    /// Waits for the VM and runs `work(state, invocation)` protected, with the held value at index 1. An error goes to
    /// the script whose call led here, or else to the deferred queue. Returns whether `work` ran to its end.
    template <class Work>
    bool run(Work work) const noexcept {
        return run([](lua_State* state, Invocation& invocation,
                      void* data) { (*static_cast<Work*>(data))(state, invocation); },
                   &work);
    }

    /// Pushes the held value, or returns false if it is gone. The caller holds the VM and has two free stack slots.
    /// Never raises or allocates.
    bool push(lua_State* state) const noexcept;

private:
    Callback(std::shared_ptr<Session> session, std::shared_ptr<detail::CallbackBook> book, const char* label);
    bool run(void (*work)(lua_State*, Invocation&, void*), void* data) const noexcept;

    std::shared_ptr<Session> session_;
    std::shared_ptr<detail::CallbackBook> book_;
    const char* label_;
    lua_Integer id_;
};

/// When a callback fails or cannot run, its caller gets a value-initialized result.
template <class Result, class... Arguments>
struct Codec<std::function<Result(Arguments...)>> {
    static Match check(lua_State* state, int index, Why* why) { return matchType(state, index, LUA_TFUNCTION, why); }

    static std::function<Result(Arguments...)> read(lua_State* state, int index) {
        return [held = Callback::hold(state, index, "callback")](Arguments... arguments) -> Result {
            const std::shared_ptr<Callback> callback = held;  // The script may replace the function that is running.
            const auto invoke = [&](lua_State* inner, [[maybe_unused]] Invocation& invocation, int results) {
                luaL_checkstack(inner, sizeof...(Arguments) + LUA_MINSTACK, nullptr);
                (invocation.push(inner, std::forward<Arguments>(arguments)), ...);
                lua_call(inner, sizeof...(Arguments), results);
            };
            if constexpr (std::is_void_v<Result>) {
                callback->run([&](lua_State* inner, Invocation& invocation) { invoke(inner, invocation, 0); });
            } else {
                Result result{};
                callback->run([&](lua_State* inner, Invocation& invocation) {
                    invoke(inner, invocation, 1);
                    result = checkedRead<Result>(inner, -1, "bad result from a callback");
                });
                return result;
            }
        };
    }
};

/// Marks a parameter for which nil means an empty `T`.
template <class T>
struct OrNil {
    T value;
};

template <class T>
struct Codec<OrNil<T>> {
    static Match check(lua_State* state, int index, Why* why) {
        return lua_isnil(state, index) ? Match::Exact : lua_glue::check<T>(state, index, why);
    }

    static OrNil<T> read(lua_State* state, int index) {
        return {lua_isnil(state, index) ? T{} : lua_glue::read<T>(state, index)};
    }
};

}  // namespace lua_glue
