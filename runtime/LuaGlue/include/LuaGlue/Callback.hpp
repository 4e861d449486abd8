#pragma once

// Lua functions that native code stores and calls, from any thread.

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

/// Tells which objects a `T` points at, when a callback receives a copy of it. By default the copy keeps alive every
/// argument of the native call that ran the callback. To keep only the real targets, specialize this with `static
/// std::array<const void*, N> of(const T&)`, which returns every pointer in the `T`.
template <class T>
struct Pointees {};

/// Specialize as true to make callbacks always receive a `T&` as a temporary reference of exactly the class `T`, even
/// if Lua already has a handle to the object.
template <class T>
inline constexpr bool isAlwaysLent = false;

/// Pushes the arguments of one run of a callback. An object that Lua does not own is passed as a loan: a reference that
/// becomes invalid when the callback returns.
class LUAGLUE_API Invocation {
public:
    explicit Invocation(detail::RunningCallback& running) noexcept : running_(running) {}
    Invocation(const Invocation&) = delete;
    Invocation& operator=(const Invocation&) = delete;

    /// Pushes one argument. Pointers to bound classes, and references to those that are not value classes, go through
    /// `lend`. Anything else is copied. May raise a Lua error or throw.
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
            detail::pushTemporary(state, std::forward<T>(argument));
            for (const void* pointee : pointees) keepOwnerOf(state, pointee);
        } else {
            detail::pushTemporary(state, std::forward<T>(argument));
            if constexpr (!Bound<Plain>::isValue) keepCallersArguments(state);
        }
    }

    /// Pushes `arguments` and calls a Lua function, leaving `results` values. The function and its first `pushed`
    /// arguments must be on the stack already. May raise a Lua error or throw.
    template <class... Arguments>
    void call(lua_State* state, int pushed, int results, Arguments&&... arguments) {
        luaL_checkstack(state, static_cast<int>(sizeof...(Arguments)) + LUA_MINSTACK, nullptr);
        (push(state, std::forward<Arguments>(arguments)), ...);
        lua_call(state, pushed + static_cast<int>(sizeof...(Arguments)), results);
    }

    /// Pushes a reference to `object`, or nil for null. It is a loan unless Lua owns or shares the object. May raise a
    /// Lua error or throw.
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
    /// Makes the copy on top of the stack retain all arguments of the calling native function, since it may point at
    /// any of them.
    void keepCallersArguments(lua_State* state);
    /// Makes the copy on top of the stack retain the argument that owns `pointee`. If the owner is unknown, it retains
    /// all arguments.
    void keepOwnerOf(lua_State* state, const void* pointee);

    detail::RunningCallback& running_;
};

/// How a run of a callback ended.
enum class Outcome : std::uint8_t {
    Done,     ///< The callback returned normally.
    Failed,   ///< The callback raised an error, which has been reported.
    Skipped,  ///< The callback did not run: the VM was unavailable, or the function has been collected.
};

/// A Lua value, usually a function, that native code holds. The registry keeps the value alive until
/// Call::anchorCallbacks ties it to an object; from then on it lives as long as Lua can reach that object or a copy of
/// it. Any thread may run or destroy a Callback.
class LUAGLUE_API Callback {
public:
    /// Creates a Callback for the value at `index`. `label` names it in deferred errors, and must be a string literal.
    /// May throw; raises no Lua error.
    static std::shared_ptr<Callback> hold(lua_State* state, int index, const char* label);

    Callback(const Callback&) = delete;
    Callback& operator=(const Callback&) = delete;
    ~Callback();

    /// The session of the state that the value belongs to.
    [[nodiscard]] Session& session() const noexcept { return *session_; }
    /// The callback's name in deferred errors.
    [[nodiscard]] const char* label() const noexcept { return givenLabel_.empty() ? label_ : givenLabel_.c_str(); }

    /// Waits for the VM, and runs `work(state, invocation)` in protected mode with the held value at index 1. An error
    /// is raised in the script whose call triggered the callback; if there is no such call, it goes to the deferred
    /// error queue. Returns whether `work` completed.
    template <class Work>
    bool run(Work work) const noexcept {
        return run(Mode::Synchronous, erased<Work>, &work) == Outcome::Done;
    }

    /// Like `run`, for an event that no script's call caused: an error always goes to the deferred error queue.
    template <class Work>
    bool runDetached(Work work) const noexcept {
        return run(Mode::Detached, erased<Work>, &work) == Outcome::Done;
    }

    /// Like `runDetached`, for a real-time thread: skips the callback if another thread holds the VM. The collector is
    /// paused during the run, and objects that the script closes are destroyed later, on a host thread.
    template <class Work>
    Outcome runInRealTime(Work work) const noexcept {
        return run(Mode::RealTime, erased<Work>, &work);
    }

    /// Calls a Lua function through `run`, and converts its result. `prepare(state)` leaves the function and any
    /// leading arguments on the stack, and returns the number of those arguments. If the callback fails or is skipped,
    /// returns `Result{}`.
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

    /// Whether this thread is inside a guarded call that a script made in the callback's state. That call receives the
    /// callback's errors.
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
    /// Pushes the held value, or returns false if it has been collected. Raises no Lua error and allocates nothing.
    bool push(lua_State* state) const noexcept;

    std::shared_ptr<Session> session_;
    std::shared_ptr<detail::CallbackRegistry> registry_;
    const char* label_;
    std::string givenLabel_;
    lua_Integer id_;
};

/// Overrides the label of every Callback that this thread creates while the CallbackLabel exists. The text of `label`
/// must outlive the CallbackLabel.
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

/// Whether a call on the object at `index` can run Lua: the object, or one that it retains, has callbacks.
LUAGLUE_API bool runsLua(lua_State* state, int index) noexcept;

/// Lets the callbacks of the running call modify the objects that its arguments retain. The arguments themselves stay
/// busy.
LUAGLUE_API void leaveLinksUsable() noexcept;

/// Lets the callbacks of the running call modify both its arguments and the objects that they retain.
LUAGLUE_API void allowChanges() noexcept;

/// Registers `clear` to remove a process-wide callback when the state quiesces. Call it before installing the callback.
/// `clear` does not run if another state has registered it since. May throw; raises no Lua error.
LUAGLUE_API void clearOnQuiesce(lua_State* state, void (*clear)());

/// Converts a Lua function to a std::function. Converting back needs Functions.hpp.
template <class Result, class... Arguments>
struct Codec<std::function<Result(Arguments...)>> {
    static Match check(lua_State* state, int index, Why* why) { return matchType(state, index, LUA_TFUNCTION, why); }

    static std::function<Result(Arguments...)> read(lua_State* state, int index) {
        return [held = Callback::hold(state, index, "callback")](Arguments... arguments) -> Result {
            // Calls through a copy of the pointer, because the script may destroy this std::function while it runs.
            return std::shared_ptr<Callback>(held)->template call<Result>([](lua_State*) { return 0; },
                                                                          std::forward<Arguments>(arguments)...);
        };
    }

    static void push(lua_State* state, const std::function<Result(Arguments...)>& function) {
        detail::FunctionPusher<Result(Arguments...)>::push(state, function);
    }
};

/// Wraps a callback parameter that the special codec `Special` converts. `Special` declares `static Function
/// read(lua_State*, int index)`, which may throw but must not raise a Lua error. For a result it also declares `static
/// void push(lua_State*, Function)`.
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

/// Wraps a parameter that accepts nil, which converts to `T{}`.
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
