#include <LuaGlue/Finalizers.hpp>
#include <LuaGlue/Wait.hpp>

#include "Attachment.hpp"
#include "Entries.hpp"

namespace lua_glue {

using namespace lifecycle;

WaitScope::WaitScope(lua_State* state) noexcept {
    LiveSession* session = entries::sessionThatLeaves(mainStateOf(state));
    if (session == nullptr || !entries::mayRunOtherWork(*session) || detail::isRunningFinalizer(state)) return;

    // Whoever enters next stacks its calls on top of ours. Were it to park too, we could resume beneath its frames.
    if (session->hasParkedThread) return;
    // It also expects the free stack slots that Lua promises to every caller.
    if (lua_checkstack(session->mainState(), LUA_MINSTACK) == 0) return;

    session->deliverPosted();
    session->hasParkedThread = true;
    entries::park(*session);
    left_ = session;
}

WaitScope::~WaitScope() {
    if (left_ == nullptr) return;
    LiveSession& session = live(*left_);
    entries::unpark(session);
    session.hasParkedThread = false;
    session.deliverPosted();
}

}  // namespace lua_glue
