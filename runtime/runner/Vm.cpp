#include "Vm.hpp"

#include <LuaSF.hpp>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "Script.hpp"

namespace lua_sf::runner {
namespace {

int openLibraries(lua_State* state) {
    luaL_openlibs(state);
    // A script that was written for the standalone Lua interpreter starts with `require "LuaSF"`.
    preload(state, "LuaSF", luaopen_LuaSF);
    return 0;
}

}  // namespace

Vm::Vm() : state_(luaL_newstate(), lua_close) {
    lua_State* state = state_.get();
    if (LuaSF_initialize_state(state) != 0 || !run(openLibraries, nullptr) || LuaSF_register(state) != 0) {
        throw std::runtime_error("cannot set up the Lua state");
    }
    LuaSF_set_state_leaves_during_waits(state, 1);
    reporter_.emplace(state);
}

bool Vm::run(lua_CFunction body, void* context, std::string* error) {
    lua_State* state = state_.get();
    if (LuaSF_enter_state(state) == 0) {
        report("cannot enter the Lua state");
        return false;
    }
    lua_pushcfunction(state, body);
    lua_pushlightuserdata(state, context);
    const bool succeeded = lua_pcall(state, 1, 0, 0) == LUA_OK;
    if (!succeeded) {
        const char* message =
            lua_type(state, -1) == LUA_TSTRING ? lua_tostring(state, -1) : "the error is not a string";
        error ? static_cast<void>(*error = message) : report(message);
        lua_pop(state, 1);
    }
    LuaSF_leave_state(state);
    return succeeded;
}

void Vm::deliverPosted() noexcept {
    if (LuaSF_enter_state(state_.get()) != 0) LuaSF_leave_state(state_.get());
}

void Vm::exitAtOnce(int status) noexcept {
    reporter_.reset();
    std::fflush(nullptr);
    std::_Exit(status);
}

void Vm::close() noexcept {
    // `state_` is cleared first, because a finalizer may call os.exit, which calls this function again.
    lua_State* state = state_.release();
    if (state == nullptr) return;

    LuaSF_quiesce_state(state);
    // Holding the VM keeps a callback from failing between the last report and the shutdown.
    LuaSF_enter_state(state);
    reporter_.reset();
    LuaSF_shutdown_state(state);
    LuaSF_leave_state(state);
    lua_close(state);
}

}  // namespace lua_sf::runner
