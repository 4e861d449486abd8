#include "calls/Guard.hpp"

#include "calls/CallbackBook.hpp"
#include "objects/Handles.hpp"

#include <utility>

namespace lua_glue::detail {
namespace {

int storeError(lua_State* state) {
    lua_rawset(state, LUA_REGISTRYINDEX);
    return 0;
}

}  // namespace

Guard*& Guard::current() noexcept {
    thread_local Guard* guard = nullptr;
    return guard;
}

Guard::Guard(lua_State* state, int count) : state_(state), world_(World::of(state)) {
    ++world_.walks;
    try {
        for (int index = 1; index <= count; ++index) {
            const Resolved argument = resolve(state, index);
            if (!argument.control) continue;
            Handle* handle = handles_[handleCount_++] = static_cast<Handle*>(argument.block);
            ++handle->calls;
            hold(argument.control);
        }
        argumentCount_ = held_.size();
        holdLinks(0);
    } catch (...) {
        releaseAll();
        throw;
    }
    outer_ = std::exchange(current(), this);
}

Guard::~Guard() {
    current() = outer_;
    releaseAll();
    if (world_.callbacks) world_.callbacks->sweep(state_);
}

void Guard::add(Control* control) {
    ++world_.walks;
    const std::size_t first = held_.size();
    hold(control);
    holdLinks(first);
}

void Guard::holdLinks(std::size_t first) {
    for (std::size_t next = first; next < held_.size(); ++next) {
        for (const auto& [key, link] : held_[next]->links) hold(link.target);
    }
}

void Guard::hold(Control* control) {
    if (!control || control == world_.statics || control->visit == world_.walks) return;
    if (held_.empty()) held_.reserve(8);
    held_.push_back(control);
    control->visit = world_.walks;
    ++control->uses;
    ++control->busy;
    ++busyCount_;
}

void Guard::releaseAll() noexcept {
    while (handleCount_ != 0) {
        Handle& handle = *handles_[--handleCount_];
        if (--handle.calls == 0 && handle.isClosing) close(handle);
    }
    while (busyCount_ != 0) --held_[--busyCount_]->busy;
    for (Control* control : held_) {
        if (control->changer == this) control->changer = nullptr;
        control->release();
    }
}

void Guard::freeLinks() noexcept {
    while (busyCount_ > argumentCount_) --held_[--busyCount_]->busy;
}

void Guard::keepError(lua_State* state) noexcept {
    failed_ = true;
    lua_pushcfunction(state, storeError);
    lua_pushlightuserdata(state, this);
    lua_rotate(state, -3, 2);
    if (lua_pcall(state, 2, 0, 0) != LUA_OK) lua_pop(state, 1);
}

void Guard::pushError() noexcept {
    if (lua_rawgetp(state_, LUA_REGISTRYINDEX, this) == LUA_TNIL) return;
    lua_pushnil(state_);
    lua_rawsetp(state_, LUA_REGISTRYINDEX, this);
}

}  // namespace lua_glue::detail
