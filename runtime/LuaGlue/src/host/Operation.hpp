#pragma once

#include <LuaGlue/Values/Handles.hpp>

#include "calls/Guard.hpp"
#include "host/Store.hpp"

#include <utility>

namespace lua_glue::host {

/// The part of a CallResult that most calls do not need.
struct MoreResults {
    std::vector<Object> values;  ///< The results after the first.
    std::string error;
    /// The call has failed, and nobody has asked yet. Atomic, because a const CallResult may be shared by threads.
    std::atomic<bool> isUnchecked{false};
};

/// The scope of one operation of the value API. It enters the VM, and restores the stack when it ends.
///
/// An operation works on the main thread's stack, above whatever is there, even while a coroutine is running. No script
/// can close the main thread, so a plain lua_pcall is enough to protect C++ frames there.
class Operation {
public:
    LUAGLUE_INLINE explicit Operation(StateRef state)
        : entry_(enter(state)),
          reference_(state),
          store_(storeOf(state)),
          state_(store_.mainState.load(std::memory_order_relaxed)),
          knowsLayout_(store_.knowsLayout) {
        if (LUAGLUE_RARELY(store_.retired.load(std::memory_order_relaxed))) store_.sweep();
    }
    Operation(const Operation&) = delete;
    Operation& operator=(const Operation&) = delete;
    LUAGLUE_INLINE ~Operation() {
        if (base_ != untouched) popTo(base_);
        if (LUAGLUE_RARELY(entry_ != 0))
            runsScripts_ ? lifecycle::entries::leave(entry_) : leaveWithoutDelivery(entry_);
    }

    [[nodiscard]] lua_State* state() const noexcept { return state_; }
    [[nodiscard]] StateRef reference() const noexcept { return reference_; }
    /// The state's store. Throws if the state has shut down during the operation.
    [[nodiscard]] Store& store() const {
        if (LUAGLUE_RARELY(!reference_.isLive())) fail("the Lua state has been shut down");
        return store_;
    }

    /// Makes room for `slots` values, plus the few that this class needs itself, and returns the top. The first call
    /// records the top that the destructor restores.
    LUAGLUE_INLINE int reserve(int slots = 0) {
        const detail::Thread& thread = detail::threadOf(state_);
        if (LUAGLUE_RARELY(!knowsLayout_ || thread.call->limit - thread.top <= slots + ownSlots))
            grow(slots + ownSlots);
        if (base_ == untouched) base_ = top();
        return top();
    }
    [[nodiscard]] LUAGLUE_INLINE int top() const noexcept {
        return knowsLayout_ ? static_cast<int>(detail::threadOf(state_).top - detail::frameOf(state_)) - 1
                            : lua_gettop(state_);
    }
    /// lua_settop for an operation, which marks no slot as to-be-closed, so no Lua code can run.
    LUAGLUE_INLINE void popTo(int index) const noexcept {
        if (LUAGLUE_RARELY(!knowsLayout_ || index > top())) return lua_settop(state_, index);
        detail::threadOf(state_).top = detail::frameOf(state_) + index + 1;
    }
    /// Makes the destructor leave the stack as it is.
    void keepStack() noexcept { base_ = untouched; }
    /// Lets the destructor deliver posted work. Call it in operations whose caller expects Lua code to run.
    void allowPostedWork() noexcept { runsScripts_ = true; }

    // The push functions need a reserved slot for each value. They may throw, but raise no Lua error.
    LUAGLUE_INLINE void push(const Object& value);
    LUAGLUE_INLINE void push(const Input& value);
    LUAGLUE_INLINE void push(lua_CFunction function) noexcept;
    /// Like `push`, but caches a short string, which is likely to be used as a key again.
    LUAGLUE_INLINE void pushKey(const Input& key);
    /// Push values, expanding MultipleResults, and return the number pushed.
    int pushAll(const Input& value);
    LUAGLUE_INLINE int pushAll(Inputs values);

    /// Moves the top `count` values to `target`, which may be the main thread itself.
    void moveTo(lua_State* target, int count);

    /// A handle to the value at `index` of `thread`, which may be any thread of this state.
    [[nodiscard]] LUAGLUE_INLINE Object capture(lua_State* thread, int index);
    [[nodiscard]] Object capture(int index) { return capture(state_, index); }
    /// Like `capture`, but stores the handle in `target`, and reuses its cell if no copy shares it. `target` must be
    /// empty or belong to this state.
    LUAGLUE_INLINE void recapture(Object& target, lua_State* thread, int index);
    /// The top `count` values of `thread` as a CallResult. They are not popped.
    [[nodiscard]] LUAGLUE_INLINE CallResult takeResults(lua_State* thread, int count);

    /// Runs `work`, which may raise Lua errors, through lua_glue::protect.
    template <class Work>
    void protect(int arguments, int results, Work work) {
        const Unguarded unguarded;
        lua_glue::protect(state_, arguments, results, work);
    }

    /// Throws the Lua error on top of the stack as a std::runtime_error.
    [[noreturn]] void throwError();

    /// Hides the innermost Guard for its lifetime, so that callbacks which run meanwhile do not report their errors to
    /// an outer native call.
    class Unguarded {
    public:
        Unguarded() noexcept : current_(detail::BusyScope::innermost()), outer_(std::exchange(current_, nullptr)) {}
        Unguarded(const Unguarded&) = delete;
        Unguarded& operator=(const Unguarded&) = delete;
        ~Unguarded() { current_ = outer_; }

    private:
        detail::BusyScope*& current_;
        detail::BusyScope* outer_;
    };

private:
    static constexpr int untouched = -1;
    static constexpr int ownSlots = 12;

    void grow(int slots) const;
    void pushThroughApi(const Content& value);
    void pushThroughApi(const Input& value);
    void pushNewKey(const Input& key);
    void pushPointer(const Input& pointer);
    [[nodiscard]] bool pushRecentLoan(std::size_t place, bool readOnly);
    void recaptureThroughApi(Object& target, lua_State* thread, int index);
    void captureRest(CallResult& result, lua_State* thread, int count);
    LUAGLUE_INLINE void fill(Content& content, const detail::Value& source) noexcept;

    lifecycle::entries::Id entry_;
    StateRef reference_;
    Store& store_;
    lua_State* state_;
    bool knowsLayout_;
    int base_ = untouched;
    bool runsScripts_ = false;
};

/// Runs `work(operation)` in a new Operation, and turns a LuaError into a std::runtime_error.
template <class Work>
LUAGLUE_INLINE decltype(auto) perform(StateRef state, Work work) {
    Operation operation(state);
    try {
        return work(operation);
    } catch (const LuaError&) {
        operation.throwError();
    }
}

template <class Work>
LUAGLUE_INLINE decltype(auto) perform(const Object& subject, Work work) {
    return perform(subject.content().state, work);
}

/// Like `perform`, but pushes the value at `index` of `thread` first. Runs `work(operation, pushedIndex)` with
/// LUA_MINSTACK free slots.
template <class Work>
decltype(auto) performOn(lua_State* thread, int index, Work work) {
    const Object value(thread, index);
    return perform(value, [&](Operation& operation) -> decltype(auto) {
        const int pushed = operation.reserve(LUA_MINSTACK) + 1;
        operation.push(value);
        return work(operation, pushed);
    });
}

inline const char* nameOf(Type type) noexcept { return lua_typename(nullptr, static_cast<int>(type)); }

/// Describes a key for an error message, as in "field 'name'" or "element 3".
std::string describeKey(const Input& key);

}  // namespace lua_glue::host

#include "host/OperationFastPaths.hpp"
