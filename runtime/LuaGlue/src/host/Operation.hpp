#pragma once

#include <LuaGlue/Values/Handles.hpp>

#include "calls/Guard.hpp"
#include "host/Store.hpp"

#include <utility>

namespace lua_glue::host {

/// One use of the VM by the value API.
///
/// It works on the main thread's stack, above whatever is there, even when a coroutine is running. No script can close
/// the main thread, so a plain lua_pcall protects C++ frames there.
class Operation {
public:
    explicit Operation(StateRef state)
        : entry_(enter(state)),
          reference_(state),
          store_(storeOf(state)),
          state_(store_.mainState.load(std::memory_order_relaxed)) {
        if (store_.retired.load(std::memory_order_relaxed)) store_.sweep();
    }
    Operation(const Operation&) = delete;
    Operation& operator=(const Operation&) = delete;
    ~Operation() {
        if (base_ != untouched) lua_settop(state_, base_);
        if (entry_ != 0) runsScripts_ ? lifecycle::entries::leave(entry_) : leaveQuietly(entry_);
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
    int reserve(int slots = 0) {
        if (LUAGLUE_RARELY(lua_checkstack(state_, slots + ownSlots) == 0)) fail("stack overflow, or not enough memory");
        const int top = lua_gettop(state_);
        if (base_ == untouched) base_ = top;
        return top;
    }
    /// Leaves the stack as it is now.
    void keepStack() noexcept { base_ = untouched; }
    /// Says that the caller expects scripts to run, so the end of the entry may deliver posted work.
    void allowPostedWork() noexcept { runsScripts_ = true; }

    // Each of these needs a reserved slot for each value. They throw, and never raise.
    void push(const Content& value);
    void push(const Object& value) { push(value.content()); }
    /// Returns how many values it has pushed.
    int pushAll(const Input& value);
    void push(const Input& value);
    /// `push` for a string that is likely to come again.
    void pushKey(const Input& key);
    int pushAll(Inputs values);

    /// Moves the top `count` values to `target`, which may be the main thread itself.
    void moveTo(lua_State* target, int count);

    /// The Lua string of a text, if it is a recent key.
    [[nodiscard]] const detail::ShortString* findKey(const Input& text) const noexcept;

    /// A handle on a slot of any thread of this state.
    [[nodiscard]] Object capture(lua_State* thread, int index);
    [[nodiscard]] Object capture(int index) { return capture(state_, index); }
    /// The same for a table's entry, if that needs no allocation, which could clear a weak entry.
    [[nodiscard]] bool tryCapture(const detail::Node& node, Content& content) noexcept;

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

    void pushCell(const Cell& cell) noexcept;
    template <class Source>
    void fill(Content& content, const Source& source) noexcept;

    lifecycle::entries::Id entry_;
    StateRef reference_;
    Store& store_;
    lua_State* state_;
    int base_ = untouched;
    bool runsScripts_ = false;
};

/// Runs `work(operation)`, and turns a Lua error into an exception.
template <class Work>
decltype(auto) perform(StateRef state, Work work) {
    Operation operation(state);
    try {
        return work(operation);
    } catch (const LuaError&) {
        operation.throwError();
    }
}

template <class Work>
decltype(auto) perform(const Object& subject, Work work) {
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
