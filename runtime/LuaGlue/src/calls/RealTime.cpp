#include "calls/RealTime.hpp"

#include <LuaGlue/Callback.hpp>

#include "calls/CallbackRegistry.hpp"

#include <utility>

namespace lua_glue {
namespace {

thread_local bool isRealTime = false;

void destroyLater(Session& session) noexcept {
    try {
        session.post([state = session.mainState()] {
            detail::World* world = lua_checkstack(state, 1) != 0 ? detail::World::find(state) : nullptr;
            if (!world) return;
            world->callbacks->isDestructionPosted = false;
            detail::destroyDying(*world);
        });
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): they then go with the next object to die
    }
}

}  // namespace

bool inRealTimeCallback() noexcept { return isRealTime; }

detail::RealTimeSection::RealTimeSection(lua_State* state, Session& session) noexcept
    : state_(state),
      session_(session),
      world_(World::find(state)),
      wasCollecting_(lua_gc(state, LUA_GCISRUNNING) == 1),
      wasDestroying_(world_ && std::exchange(world_->defersDestruction, true)),
      wasRealTime_(std::exchange(isRealTime, true)) {
    if (wasCollecting_) lua_gc(state, LUA_GCSTOP);
}

detail::RealTimeSection::~RealTimeSection() {
    isRealTime = wasRealTime_;
    lua_gc(state_, wasCollecting_ ? LUA_GCRESTART : LUA_GCSTOP);
    if (!world_ || wasDestroying_) return;
    world_->defersDestruction = false;
    if (world_->dying && !std::exchange(world_->callbacks->isDestructionPosted, true)) destroyLater(session_);
}

}  // namespace lua_glue
