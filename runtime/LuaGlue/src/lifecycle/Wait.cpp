#include <LuaGlue/Finalizers.hpp>
#include <LuaGlue/Wait.hpp>

#include "Attachment.hpp"
#include "Entries.hpp"

namespace lua_glue {

using namespace lifecycle;

WaitScope::WaitScope(lua_State* state) noexcept {
    LiveSession* session = entries::sessionThatLeaves(mainStateOf(state));
    if (session == nullptr || !entries::mayRunOtherWork(*session) || detail::isRunningFinalizer(state)) return;

    // The next thread to enter puts its calls on top of this one's Lua frames. If it parked too, this thread could
    // resume beneath those frames, so only one thread parks at a time.
    if (session->hasParkedThread) return;
    // That thread also expects the free stack slots that Lua guarantees to every C function.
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
