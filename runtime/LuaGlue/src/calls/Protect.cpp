#include <LuaGlue/Protect.hpp>

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <new>
#include <stdexcept>

namespace lua_glue {
namespace {

struct Job {
    void (*work)(lua_State*, void*);
    void* data;
};

int runJob(lua_State* state) {
    const Job& job = *static_cast<const Job*>(lua_touserdata(state, -1));
    lua_pop(state, 1);
    return detail::raisingExceptions(state, nullptr, [&] {
        job.work(state, job.data);
        return lua_gettop(state);
    });
}

struct Failure {
    const char* signature;
    const char* cause;
};

int formatFailure(lua_State* state) {
    const Failure& failure = *static_cast<const Failure*>(lua_touserdata(state, 1));
    luaL_where(state, 2);
    if (failure.signature) {
        lua_pushlstring(state, failure.signature, std::strcspn(failure.signature, "("));
        lua_pushliteral(state, ": ");
    }
    lua_pushstring(state, failure.cause);
    lua_concat(state, lua_gettop(state) - 1);
    return 1;
}

void pushFailure(lua_State* state, Failure failure) noexcept {
    // The frame is given up, so its top can make room.
    if (lua_checkstack(state, 2) == 0) lua_pop(state, 2);
    lua_pushcfunction(state, formatFailure);
    lua_pushlightuserdata(state, &failure);
    lua_pcall(state, 1, 1, 0);  // Either way it leaves a message.
}

}  // namespace

void protect(lua_State* state, void (*work)(lua_State*, void*), void* data, int arguments, int results) {
    reserveStack(state, 2 + results);
    Job job{work, data};
    const int base = lua_gettop(state) - arguments;
    lua_pushcfunction(state, runJob);
    if (arguments != 0) lua_insert(state, base + 1);
    lua_pushlightuserdata(state, &job);
    if (lua_pcall(state, arguments + 1, LUA_MULTRET, 0) != LUA_OK) throw LuaError{};
    // The results are the top of what the work left.
    if (const int extra = lua_gettop(state) - base - results; extra > 0 && results != 0) {
        lua_rotate(state, base + 1, results);
    }
    lua_settop(state, base + results);
}

void pushText(lua_State* state, std::string_view text) {
    protect(state, 0, 1, [&](lua_State* inner) { lua_pushlstring(inner, text.data(), text.size()); });
}

void reserveStack(lua_State* state, int slots) {
    if (lua_checkstack(state, slots) == 0) fail("stack overflow");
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
        pushFailure(state, {signature, "not enough memory"});
    } catch (const std::exception& exception) {
        pushFailure(state, {signature, exception.what()});
    } catch (...) {
        pushFailure(state, {signature, "a C++ exception that is not a std::exception"});
    }
}

}  // namespace lua_glue
