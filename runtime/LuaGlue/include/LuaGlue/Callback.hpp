#pragma once

// Lua functions that native code calls.

#include <LuaGlue/Containers.hpp>
#include <LuaGlue/Downcast.hpp>
#include <LuaGlue/Session.hpp>

#include <functional>
#include <memory>
#include <string>

namespace lua_glue {

namespace detail {
struct CallbackRegistry;
class RunningCallback;
/// Defined in Functions.hpp.
template <class Signature>
struct FunctionPusher;
}  // namespace detail

/// A callback's copy of a `T` keeps all that the running call was given, since it may point at any of that. To narrow
/// this, specialize with `static std::array<const void*, N> of(const T&)`, which gives every pointer in a `T`.
template <class T>
struct Pointees {};

/// Specialize as true to give callbacks a `T` as a loan of just that class, even if Lua has the object.
template <class T>
inline constexpr bool isAlwaysLent = false;

/// One run of a callback. An object that Lua does not know otherwise is lent, and raises once the run is over.
class LUAGLUE_API Invocation {
public:
    explicit Invocation(detail::RunningCallback& running) noexcept : running_(running) {}
    Invocation(const Invocation&) = delete;
    Invocation& operator=(const Invocation&) = delete;

    /// Pushes a callback's argument: a copy, or for a reference to a resource a loan. May raise or throw.
    template <class T>
    void push(lua_State* state, T&& argument) {
        using Plain = std::remove_cvref_t<T>;
        if constexpr (std::is_pointer_v<Plain> && BoundClass<std::remove_cv_t<std::remove_pointer_t<Plain>>>) {
            lend(state, argument);
        } else if constexpr (!BoundClass<Plain>) {
            lua_glue::push(state, std::forward<T>(argument));
        } else if constexpr (!Bound<Plain>::isValue && std::is_reference_v<T>) {
            lend(state, std::addressof(argument));
        } else if constexpr (requires { Pointees<Plain>::of(argument); }) {
            const auto pointees = Pointees<Plain>::of(argument);
            lua_glue::push(state, std::forward<T>(argument));
            for (const void* pointee : pointees) keepOwnerOf(state, pointee);
        } else {
            lua_glue::push(state, std::forward<T>(argument));
            if constexpr (!Bound<Plain>::isValue) keepCallersArguments(state);
        }
    }

    /// Calls the function that is on the stack under `pushed` arguments, with `arguments` after those. May raise or
    /// throw.
    template <class... Arguments>
    void call(lua_State* state, int pushed, int results, Arguments&&... arguments) {
        luaL_checkstack(state, static_cast<int>(sizeof...(Arguments)) + LUA_MINSTACK, nullptr);
        (push(state, std::forward<Arguments>(arguments)), ...);
        lua_call(state, pushed + static_cast<int>(sizeof...(Arguments)), results);
    }

    /// Pushes a live reference, or nil. May raise or throw.
    template <class T>
    void lend(lua_State* state, T* object) {
        using Plain = std::remove_const_t<T>;
        if constexpr (isAlwaysLent<Plain>) {
            lend(state, {Bound<Plain>::id, const_cast<Plain*>(object)}, std::is_const_v<T>, true);
        } else {
            lend(state, detail::mostDerived(state, object), std::is_const_v<T>, false);
        }
    }

private:
    void lend(lua_State* state, TypedObject typed, bool readOnly, bool mustLend);
    /// The copy on top of the stack may point at anything that the running call was given.
    void keepCallersArguments(lua_State* state);
    /// Makes that copy keep the argument that owns `pointee`. If the owner is unknown, it keeps all arguments.
    void keepOwnerOf(lua_State* state, const void* pointee);

    detail::RunningCallback& running_;
};

/// How a run of a callback ended.
enum class Outcome : std::uint8_t {
    Done,
    Failed,   ///< Its error has been reported.
    Skipped,  ///< The VM could not be entered, or the callback is gone.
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
    [[nodiscard]] const char* label() const noexcept { return givenLabel_.empty() ? label_ : givenLabel_.c_str(); }

    /// Waits for the VM and runs `work(state, invocation)` protected, with the held value at index 1. An error goes to
    /// the script whose call led here, or else to the deferred queue. Returns whether `work` ran to its end.
    template <class Work>
    bool run(Work work) const noexcept {
        return run(Mode::Synchronous, erased<Work>, &work) == Outcome::Done;
    }

    /// The same for work that no script has asked for, whose error always goes to the deferred queue.
    template <class Work>
    bool runDetached(Work work) const noexcept {
        return run(Mode::Detached, erased<Work>, &work) == Outcome::Done;
    }

    /// The same for a real-time thread, which never waits for the VM. The collector is paused meanwhile, and objects
    /// that are closed are destroyed later, on a host's thread.
    template <class Work>
    Outcome runInRealTime(Work work) const noexcept {
        return run(Mode::RealTime, erased<Work>, &work);
    }

    /// Runs `prepare(state)`, which leaves a function and its first arguments on the stack and returns how many of
    /// those there are, and then calls that function. If it fails or cannot run, the result is value-initialized.
    template <class Result, class Prepare, class... Arguments>
    Result call(Prepare prepare, Arguments&&... arguments) const {
        if constexpr (std::is_void_v<Result>) {
            run([&](lua_State* state, Invocation& invocation) {
                invocation.call(state, prepare(state), 0, std::forward<Arguments>(arguments)...);
            });
        } else {
            Result result{};
            run([&](lua_State* state, Invocation& invocation) {
                invocation.call(state, prepare(state), 1, std::forward<Arguments>(arguments)...);
                result = checkedRead<Result>(state, -1, "bad result from a callback");
            });
            return result;
        }
    }

    /// Whether a script's call, on this thread and in the callback's state, is what is running.
    [[nodiscard]] bool hasCaller() const noexcept;

private:
    enum class Mode : std::uint8_t { Synchronous, Detached, RealTime };
    using ErasedWork = void (*)(lua_State*, Invocation&, void*);

    template <class Work>
    static void erased(lua_State* state, Invocation& invocation, void* work) {
        (*static_cast<Work*>(work))(state, invocation);
    }

    Callback(std::shared_ptr<Session> session, std::shared_ptr<detail::CallbackRegistry> registry, const char* label);
    Outcome run(Mode mode, ErasedWork work, void* data) const noexcept;
    Outcome runEntered(Mode mode, ErasedWork work, void* data) const noexcept;
    /// Pushes the held value, or returns false if it is gone. Never raises or allocates.
    bool push(lua_State* state) const noexcept;

    std::shared_ptr<Session> session_;
    std::shared_ptr<detail::CallbackRegistry> registry_;
    const char* label_;
    std::string givenLabel_;
    lua_Integer id_;
};

/// While one is alive, the callbacks that this thread holds get its label in place of their own.
class LUAGLUE_API CallbackLabel {
public:
    explicit CallbackLabel(std::string_view label) noexcept;
    CallbackLabel(const CallbackLabel&) = delete;
    CallbackLabel& operator=(const CallbackLabel&) = delete;
    ~CallbackLabel();

private:
    std::string_view outer_;
};

/// Whether this thread is inside Callback::runInRealTime.
LUAGLUE_API bool inRealTimeCallback() noexcept;

/// Whether using the object at `index` can run Lua.
LUAGLUE_API bool runsLua(lua_State* state, int index) noexcept;

/// Lets the running call's callbacks change the objects that its arguments keep alive. The arguments stay busy.
LUAGLUE_API void leaveLinksUsable() noexcept;

/// Lets the running call's callbacks change its arguments too.
LUAGLUE_API void allowChanges() noexcept;

/// Call this before giving a callback to a process-wide setter. Runs `clear` when the state quiesces, unless another
/// state has used the setter since. Throws; never raises.
LUAGLUE_API void clearOnQuiesce(lua_State* state, void (*clear)());

template <class Result, class... Arguments>
struct Codec<std::function<Result(Arguments...)>> {
    static Match check(lua_State* state, int index, Why* why) { return matchType(state, index, LUA_TFUNCTION, why); }

    static std::function<Result(Arguments...)> read(lua_State* state, int index) {
        return [held = Callback::hold(state, index, "callback")](Arguments... arguments) -> Result {
            // A copy, because the script may replace the function that is running.
            return std::shared_ptr<Callback>(held)->template call<Result>([](lua_State*) { return 0; },
                                                                          std::forward<Arguments>(arguments)...);
        };
    }

    static void push(lua_State* state, const std::function<Result(Arguments...)>& function) {
        detail::FunctionPusher<Result(Arguments...)>::push(state, function);
    }
};

/// A parameter that has a special codec, whose `static Function read(lua_State*, int index)` takes a Lua function. It
/// may throw, but not raise.
template <class Function, class Special>
struct Coded {
    Function function;
};

template <class Function, class Special>
struct Codec<Coded<Function, Special>> {
    static Match check(lua_State* state, int index, Why* why) { return matchType(state, index, LUA_TFUNCTION, why); }
    static Coded<Function, Special> read(lua_State* state, int index) { return {Special::read(state, index)}; }
    static void push(lua_State* state, Coded<Function, Special> coded) {
        coded.function ? Special::push(state, std::move(coded.function)) : lua_pushnil(state);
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
