#include <LuaGlue/Protect.hpp>

#include "calls/ProtectedCall.hpp"
#include "objects/QuickStack.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <new>
#include <optional>
#include <stdexcept>

namespace lua_glue {
namespace {

constexpr const char* foreignException = "a C++ exception that is not a std::exception";

struct Job {
    void (*work)(lua_State*, void*);
    void* data;
    int results;
    /// An optional, so that a job that succeeds calls no destructor in the standard library.
    std::optional<std::exception_ptr> thrown = std::nullopt;
};

int runJob(lua_State* state) {
    Job& job = *static_cast<Job*>(detail::quick::popLightUserdata(state));
    return detail::raisingExceptions(state, nullptr, [&] {
        try {
            job.work(state, job.data);
            return std::min(detail::quick::top(state), job.results);  // The results are the work's top values.
        } catch (const LuaError&) {
            throw;  // Its value is on this thread's stack, which only a Lua error can leave.
        } catch (const std::exception&) {
            job.thrown = std::current_exception();
        } catch (...) {
            job.thrown = std::make_exception_ptr(std::runtime_error(foreignException));
        }
        return 0;
    });
}

struct Failure {
    const char* signature;
    const char* cause;
    lua_State* thread;  ///< Where the call failed.
};

int formatFailure(lua_State* state) {
    const Failure& failure = *static_cast<const Failure*>(lua_touserdata(state, 1));
    // The script is one level above the call that failed, and this function is one more if it runs on the same thread.
    lua_Debug frame;
    if (lua_getstack(failure.thread, failure.thread == state ? 2 : 1, &frame) != 0 &&
        lua_getinfo(failure.thread, "Sl", &frame) != 0 && frame.currentline > 0) {
        lua_pushfstring(state, "%s:%d: ", frame.short_src, frame.currentline);
    }
    if (failure.signature) {
        lua_pushlstring(state, failure.signature, std::strcspn(failure.signature, "("));
        lua_pushliteral(state, ": ");
    }
    lua_pushstring(state, failure.cause);
    lua_concat(state, lua_gettop(state) - 1);
    return 1;
}

void pushFailure(lua_State* state, const char* signature, const char* cause) noexcept {
    Failure failure{signature, cause, state};
    // The failing call no longer needs its stack, so values can be popped to make room.
    constexpr int slots = 2 + detail::protectedCallSlots;
    if (lua_checkstack(state, slots) == 0) lua_pop(state, slots);
    lua_pushcfunction(state, formatFailure);
    lua_pushlightuserdata(state, &failure);
    static_cast<void>(detail::protectedCall(state, 1, 1));  // Leaves a message even if formatting fails.
}

}  // namespace

void protect(lua_State* state, void (*work)(lua_State*, void*), void* data, int arguments, int results) {
    reserveStack(state, 2 + detail::protectedCallSlots + results);
    Job job{work, data, results};
    detail::quick::pushFunction(state, runJob);
    detail::quick::insertBelow(state, arguments);
    detail::quick::pushLightUserdata(state, &job);
    if (!detail::protectedCall(state, arguments + 1, results)) throw LuaError{};
    if (!job.thrown) return;
    lua_pop(state, results);
    std::rethrow_exception(*job.thrown);
}

void collectGarbage(lua_State* state) {
    protect(state, 0, 0, [](lua_State* inner) { lua_gc(inner, LUA_GCCOLLECT); });
}

void pushText(lua_State* state, std::string_view text) {
    protect(state, 0, 1, [&](lua_State* inner) { lua_pushlstring(inner, text.data(), text.size()); });
}

void reserveStack(lua_State* state, int slots) {
    if (!detail::quick::checkStack(state, slots)) fail("stack overflow");
}

void fail(const char* format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    throw std::runtime_error(message);
}

void detail::pushException(lua_State* state, const char* signature) noexcept {
    try {
        throw;
    } catch (const LuaError&) {
        return;
    } catch (const std::bad_alloc&) {
        pushFailure(state, signature, "not enough memory");
    } catch (const std::exception& exception) {
        pushFailure(state, signature, exception.what());
    } catch (...) {
        pushFailure(state, signature, foreignException);
    }
}

}  // namespace lua_glue
