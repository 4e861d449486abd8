// Calling Lua functions and resuming coroutines.

#include <LuaGlue/Values/StackAccess.hpp>

#include "host/Operation.hpp"

#include <algorithm>
#include <cstdio>
#include <stdexcept>

namespace lua_glue {
namespace host {
namespace {

/// How deeply calls from C++ to Lua may nest. Lua's own limit of 200 would let the C++ frames overflow a 1 MB stack.
constexpr int maxCallDepth = 64;

int addTraceback(lua_State* state) {
    luaL_traceback(state, state, luaL_tolstring(state, 1, nullptr), 1);
    return 1;
}

LUAGLUE_INLINE void pushErrorHandler(Operation& operation) {
    const lua_CFunction chosen = operation.store().errorHandler;
    operation.push(chosen ? chosen : addTraceback);
}

/// Calls the function just above the message handler at the index `handler`. Returns the number of results, which take
/// the function's place.
LUAGLUE_INLINE int callAbove(Operation& operation, int handler, int arguments, int results) {
    const Operation::Unguarded unguarded;
    operation.allowPostedWork();
    Store& store = operation.store();
    if (store.callDepth == maxCallDepth) fail("stack overflow: calls from C++ to Lua nest %d deep", maxCallDepth);
    ++store.callDepth;
    const int status = lua_pcall(operation.state(), arguments, results, handler);
    if (operation.reference().isLive()) --store.callDepth;
    if (status != LUA_OK) throw LuaError{};
    return operation.top() - handler;
}

/// Pops a function and its `arguments` from `thread`, and calls it on the main thread. Returns the number of results,
/// which are left on the main thread's stack.
int callFromStack(Operation& operation, lua_State* thread, int arguments, int results) {
    if (arguments < 0 || arguments >= lua_gettop(thread) || results < LUA_MULTRET) {
        throw std::invalid_argument("the stack does not hold a function and that many arguments");
    }
    MultipleResults values;
    {
        const PopGuard pop(thread, arguments + 1);
        values = Arguments(thread, -arguments - 1).values();
    }
    const int handler = operation.reserve(arguments + std::max(results, 0)) + 1;
    pushErrorHandler(operation);
    for (const Object& value : values) operation.push(value);
    const int count = callAbove(operation, handler, arguments, results);
    lua_remove(operation.state(), handler);
    return count;
}

lua_State* pushCoroutine(Operation& operation, const Object& coroutine) {
    if (coroutine.content().type != Type::Thread) fail("expected coroutine, got %s", nameOf(coroutine.content().type));
    operation.reserve();
    operation.push(coroutine);
    return lua_tothread(operation.state(), -1);
}

CoroutineStatus statusOfThread(const Operation& operation, lua_State* thread) noexcept {
    if (lua_status(thread) != LUA_OK)
        return lua_status(thread) == LUA_YIELD ? CoroutineStatus::Suspended : CoroutineStatus::Dead;
    if (lua_Debug frame; thread == operation.state() || lua_getstack(thread, 0, &frame) != 0)
        return CoroutineStatus::Running;
    return lua_gettop(thread) == 0 ? CoroutineStatus::Dead : CoroutineStatus::Suspended;
}

/// Passes the error on top of `thread` through `handler`, or adds a traceback if that is null, and raises it in
/// `state`.
void raiseFrom(lua_State* state, lua_State* thread, lua_CFunction handler) {
    if (handler) lua_pushcfunction(state, handler);
    lua_xmove(thread, state, 1);
    if (handler) {
        lua_call(state, 1, 1);
    } else {
        luaL_traceback(state, thread, luaL_tolstring(state, -1, nullptr), 0);
    }
    lua_error(state);
}

}  // namespace

CallResult failedCall() noexcept {
    try {
        throw;
    } catch (const std::bad_alloc&) {
        return CallResult("not enough memory");
    } catch (const std::exception& error) {
        return CallResult(error.what());
    } catch (...) {
        return CallResult("a C++ exception that is not a std::exception");
    }
}

CallResult callObject(const Object& function, Inputs arguments) noexcept {
    return attempt([&] {
        return perform(function, [&](Operation& operation) {
            const int handler = operation.reserve(static_cast<int>(arguments.size())) + 1;
            pushErrorHandler(operation);
            operation.push(function);
            const int count = callAbove(operation, handler, operation.pushAll(arguments), LUA_MULTRET);
            return operation.takeResults(operation.state(), count);
        });
    });
}

CallResult loadChunk(StateRef state, std::string_view source, std::string_view label) noexcept {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    if (source.starts_with(byteOrderMark)) source.remove_prefix(byteOrderMark.size());
    return attempt([&] {
        // Lua shows a chunk name that starts with `@` or `=` as it is, and quotes any other as source code.
        const std::string name = (label.starts_with('@') || label.starts_with('=') ? "" : "=") + std::string(label);
        return perform(state, [&](Operation& operation) {
            operation.reserve();
            operation.protect(0, 1, [&](lua_State* inner) {
                if (luaL_loadbuffer(inner, source.data(), source.size(), name.c_str()) != LUA_OK) lua_error(inner);
            });
            return operation.takeResults(operation.state(), 1);
        });
    });
}

Object makeCoroutine(const Object& function) {
    return perform(function, [&](Operation& operation) {
        if (!function.valid()) fail("expected function, got nil");
        operation.reserve();
        operation.push(function);
        operation.protect(1, 1, [](lua_State* inner) {
            lua_State* thread = lua_newthread(inner);
            lua_pushvalue(inner, 1);
            lua_xmove(inner, thread, 1);
        });
        return operation.capture(-1);
    });
}

CoroutineStatus statusOf(const Object& coroutine) {
    if (!coroutine.valid()) return CoroutineStatus::Dead;
    return perform(coroutine, [&](Operation& operation) {
        return statusOfThread(operation, pushCoroutine(operation, coroutine));
    });
}

CallResult resumeCoroutine(const Object& coroutine, Inputs arguments) noexcept {
    return attempt([&] {
        return perform(coroutine, [&](Operation& operation) {
            lua_State* thread = pushCoroutine(operation, coroutine);
            operation.reserve(static_cast<int>(arguments.size()));
            const int given = operation.pushAll(arguments);
            operation.allowPostedWork();
            int count = 0;
            operation.protect(given, 0, [&](lua_State* inner) {
                const CoroutineStatus status = statusOfThread(operation, thread);
                if (status != CoroutineStatus::Suspended) {
                    fail("cannot resume a %s coroutine", status == CoroutineStatus::Dead ? "dead" : "running");
                }
                const lua_CFunction handler = operation.store().errorHandler;
                reserveStack(thread, given);
                lua_xmove(inner, thread, given);
                if (lua_resume(thread, inner, given, &count) > LUA_YIELD) raiseFrom(inner, thread, handler);
            });
            const PopGuard pop(thread, count);
            return operation.takeResults(thread, count);
        });
    });
}

CallResult closeCoroutine(const Object& coroutine) noexcept {
    return attempt([&] {
        return perform(coroutine, [&](Operation& operation) {
            lua_State* thread = pushCoroutine(operation, coroutine);
            if (statusOfThread(operation, thread) == CoroutineStatus::Running) fail("cannot close a running coroutine");
            const Operation::Unguarded unguarded;
            if (lua_closethread(thread, operation.state()) == LUA_OK) return CallResult();
            lua_xmove(thread, operation.state(), 1);
            throw LuaError{};
        });
    });
}

}  // namespace host

CallResult::CallResult(std::string_view error) noexcept : count_(failed) {
    try {
        more_ = new host::MoreResults{{}, std::string(error), true};
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): `error` then says that memory ran out
    }
}

CallResult::CallResult(const CallResult& other) : count_(other.count_), first_(other.first_) {
    if (!other.more_) return;
    // The copy takes over the duty to check, so that an error is printed at most once.
    more_ = new host::MoreResults{other.more_->values, other.more_->error, other.more_->isUnchecked.exchange(false)};
}

void CallResult::markChecked() const noexcept {
    if (more_) more_->isUnchecked = false;
}

void CallResult::dropMore() noexcept {
    if (more_->isUnchecked) std::fprintf(stderr, "LuaGlue: unchecked error: %s\n", more_->error.c_str());
    delete more_;
}

const Object& CallResult::later(std::size_t index) const noexcept { return more_->values[index - 1]; }

const std::string& CallResult::error() const noexcept {
    // Short enough for the small-string buffer, so they need no allocation.
    static const std::string none;
    static const std::string noMemory = "no memory";
    markChecked();
    if (more_) return more_->error;
    return valid() ? none : noMemory;
}

MultipleResults CallResult::values() const {
    if (!valid()) throwMissing(0);
    MultipleResults all;
    for (std::size_t index = 0; has(index); ++index) all.push_back(at(index));
    return all;
}

void CallResult::throwMissing(std::size_t index) const {
    if (!valid()) throw std::runtime_error(error());
    throw std::out_of_range("there is no result " + std::to_string(index) + " among " + std::to_string(count_) +
                            ", counted from 0");
}

void SetErrorHandler(lua_State* state, lua_CFunction handler) {
    host::perform(host::stateOf(state), [&](host::Operation& operation) { operation.store().errorHandler = handler; });
}

int ProtectedStackCall(lua_State* state, int arguments, int results) {
    return host::perform(host::stateOf(state), [&](host::Operation& operation) {
        const int count = host::callFromStack(operation, state, arguments, results);
        operation.moveTo(state, count);
        return count;
    });
}

CallResult ProtectedCall(lua_State* state, int arguments, int results) noexcept {
    return host::attempt([&] {
        return host::perform(host::stateOf(state), [&](host::Operation& operation) {
            return operation.takeResults(operation.state(), host::callFromStack(operation, state, arguments, results));
        });
    });
}

}  // namespace lua_glue
