#include <LuaSF.hpp>

#include <LuaGlue/Lifecycle.hpp>
#include <LuaGlue/Lua.hpp>
#include <LuaGlue/Module.hpp>

#include <cstdio>

#include "src/bindings/Module.hpp"

namespace {

int fail(const char* action, const char* detail) {
    std::fprintf(stderr, "LuaSF: cannot %s: %s\n", action, detail);
    return 1;
}

int openBindings(lua_State* state) {
    lua_glue::openModule(state, LuaSF_module());
    return 1;
}

}  // namespace

int LuaSF_initialize_state(lua_State* state) { return lua_glue::InitializeState(state); }

int LuaSF_register(lua_State* state) {
    constexpr const char* action = "register the bindings";
    if (state == nullptr) return fail(action, "the state is null");
    if (lua_glue::InitializeState(state) != 0) return fail(action, "the state is closing or out of memory");

    const lua_glue::ExecutionScope scope(state);
    if (!scope.active()) return fail(action, "entry into the state was refused");
    if (lua_status(state) != LUA_OK) return fail(action, "the coroutine is suspended or dead");
    if (lua_checkstack(state, 1) == 0) return fail(action, "the Lua stack is full");

    lua_pushcfunction(state, openBindings);
    if (lua_pcall(state, 0, 0, 0) == LUA_OK) return 0;
    fail(action, lua_type(state, -1) == LUA_TSTRING ? lua_tostring(state, -1) : "the error is not a string");
    lua_pop(state, 1);
    return 1;
}

int LuaSF_write_stub(lua_State* state, const char* path) {
    if (path == nullptr) return fail("write the stub", "the path is null");
    if (LuaSF_register(state) != 0) return 1;
    return lua_glue::writeStub(LuaSF_module(), path) ? 0 : fail("write the stub", path);
}

int LuaSF_set_state_execution_hooks(lua_State* state, LuaSFStateEnterHook enter, LuaSFStateTryEnterHook tryEnter,
                                    LuaSFStateLeaveHook leave, void* context) {
    return lua_glue::SetStateExecutionHooks(state, enter, tryEnter, leave, context);
}

int LuaSF_set_state_leaves_during_waits(lua_State* state, int enabled) {
    return lua_glue::SetStateLeavesDuringWaits(state, enabled != 0);
}

int LuaSF_enter_state(lua_State* state) { return lua_glue::EnterState(state); }

int LuaSF_try_enter_state(lua_State* state) noexcept { return lua_glue::TryEnterState(state); }

void LuaSF_leave_state(lua_State* state) noexcept { lua_glue::LeaveState(state); }

int LuaSF_take_deferred_callback_error(lua_State* state, char* buffer, std::size_t capacity) {
    return lua_glue::TakeDeferredCallbackError(state, buffer, capacity);
}

void LuaSF_quiesce_state(lua_State* state) noexcept { lua_glue::QuiesceState(state); }

void LuaSF_shutdown_state(lua_State* state) { lua_glue::ShutdownState(state); }

int luaopen_LuaSF(lua_State* state) { return lua_glue::requireModule(state, LuaSF_module(), {}); }
