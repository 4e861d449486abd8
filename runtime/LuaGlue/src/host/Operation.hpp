#pragma once

#include <LuaGlue/Values/Handles.hpp>

#include "calls/Guard.hpp"
#include "host/Store.hpp"

#include <utility>

namespace lua_glue::host {

struct MoreResults {
    std::vector<Object> values;  ///< From the second on.
    std::string error;
};

/// One use of the VM by the value API.
///
/// It works on the main thread's stack, above whatever is there, even when a coroutine is running. No script can close
/// the main thread, so a plain lua_pcall protects C++ frames there.
class Operation {
public:
    LUAGLUE_INLINE explicit Operation(StateRef state)
        : entry_(enter(state)),
          reference_(state),
          store_(storeOf(state)),
          state_(store_.mainState.load(std::memory_order_relaxed)),
          isDirect_(store_.isDirect) {
        if (LUAGLUE_RARELY(store_.retired.load(std::memory_order_relaxed))) store_.sweep();
    }
    Operation(const Operation&) = delete;
    Operation& operator=(const Operation&) = delete;
    LUAGLUE_INLINE ~Operation() {
        if (base_ != untouched) popTo(base_);
        if (LUAGLUE_RARELY(entry_ != 0)) runsScripts_ ? lifecycle::entries::leave(entry_) : leaveQuietly(entry_);
    }

    [[nodiscard]] lua_State* state() const noexcept { return state_; }
    [[nodiscard]] StateRef reference() const noexcept { return reference_; }
    /// Throws if a script has shut the state down meanwhile.
    [[nodiscard]] Store& store() const {
        if (LUAGLUE_RARELY(!reference_.isLive())) fail("the Lua state has been shut down");
        return store_;
    }

    /// Makes room for `slots` values, and for what the members below need. Returns the top. The first call notes the
    /// top to restore.
    LUAGLUE_INLINE int reserve(int slots = 0) {
        const detail::Thread& thread = detail::threadOf(state_);
        if (LUAGLUE_RARELY(!isDirect_ || thread.call->limit - thread.top <= slots + ownSlots)) grow(slots + ownSlots);
        if (base_ == untouched) base_ = top();
        return top();
    }
    [[nodiscard]] LUAGLUE_INLINE int top() const noexcept {
        return isDirect_ ? static_cast<int>(detail::threadOf(state_).top - detail::frameOf(state_)) - 1
                         : lua_gettop(state_);
    }
    /// An operation marks no slot to be closed, so nothing has to run.
    LUAGLUE_INLINE void popTo(int index) const noexcept {
        if (LUAGLUE_RARELY(!isDirect_ || index > top())) return lua_settop(state_, index);
        detail::threadOf(state_).top = detail::frameOf(state_) + index + 1;
    }
    /// Leaves the stack as it is now.
    void keepStack() noexcept { base_ = untouched; }
    /// Says that the caller expects scripts to run, so the end of the entry may deliver posted work.
    void allowPostedWork() noexcept { runsScripts_ = true; }

    // Each of these needs a reserved slot for each value. They throw, and never raise.
    LUAGLUE_INLINE void push(const Object& value);
    LUAGLUE_INLINE void push(const Input& value);
    LUAGLUE_INLINE void push(lua_CFunction function) noexcept;
    /// `push` for a string that is likely to come again.
    LUAGLUE_INLINE void pushKey(const Input& key);
    /// These return how many values they have pushed.
    int pushAll(const Input& value);
    LUAGLUE_INLINE int pushAll(Inputs values);

    /// Moves the top `count` values to `target`, which may be the main thread itself.
    void moveTo(lua_State* target, int count);

    /// A handle on a slot of any thread of this state.
    [[nodiscard]] LUAGLUE_INLINE Object capture(lua_State* thread, int index);
    [[nodiscard]] Object capture(int index) { return capture(state_, index); }
    /// Makes `target` a handle on a slot, in the cell that it has if no copy shares that. `target` is empty,
    /// or a handle of this state.
    LUAGLUE_INLINE void recapture(Object& target, lua_State* thread, int index);
    /// The top `count` values of `thread`.
    [[nodiscard]] LUAGLUE_INLINE CallResult takeResults(lua_State* thread, int count);

    /// Runs `work`, which may raise, as lua_glue::protect does.
    template <class Work>
    void protect(int arguments, int results, Work work) {
        const Unguarded unguarded;
        lua_glue::protect(state_, arguments, results, work);
    }

    /// Throws the Lua error on top of the stack as a std::runtime_error.
    [[noreturn]] void throwError();

    /// Keeps the callbacks of the Lua code that runs meanwhile from reporting to a native call further out.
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
    bool isDirect_;
    int base_ = untouched;
    bool runsScripts_ = false;
};

/// Runs `work(operation)`, and turns a Lua error into an exception.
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

/// The same with the value at `index` of `thread` pushed, and the usual free slots above it.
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

/// "field 'name'" or "element 3", for errors.
std::string describeKey(const Input& key);

}  // namespace lua_glue::host

#include "host/OperationShortcuts.hpp"
