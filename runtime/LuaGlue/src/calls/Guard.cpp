#include "calls/Guard.hpp"

#include "calls/CallbackRegistry.hpp"
#include "objects/SharedObjects.hpp"

#include <utility>

namespace lua_glue::detail {
namespace {

int storeError(lua_State* state) {
    lua_rawset(state, LUA_REGISTRYINDEX);
    return 0;
}

}  // namespace

Guard::Guard(lua_State* state, int count)
    : BusyScope(state, count), state_(state), outer_(std::exchange(innermost(), this)) {}

Guard::~Guard() {
    innermost() = outer_;
    for (const Control* control : held()) {
        if (control->shared) anchorIfShared(state_, *control);
    }
    releaseAll();
    if (world().callbacks) world().callbacks->sweep(state_);
}

void Guard::keepError(lua_State* state) noexcept {
    failed_ = true;
    lua_pushcfunction(state, storeError);
    lua_pushlightuserdata(state, this);
    lua_rotate(state, -3, 2);
    if (lua_pcall(state, 2, 0, 0) != LUA_OK) lua_pop(state, 1);
}

void Guard::pushError() {
    if (lua_rawgetp(state_, LUA_REGISTRYINDEX, this) == LUA_TNIL) fail("a callback ran out of stack or memory");
    lua_pushnil(state_);
    lua_rawsetp(state_, LUA_REGISTRYINDEX, this);
}

}  // namespace lua_glue::detail
