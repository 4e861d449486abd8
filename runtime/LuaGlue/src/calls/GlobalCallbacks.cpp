// Implements `clearOnQuiesce`, for process-wide callbacks that several states may set in turn.

#include <LuaGlue/Callback.hpp>

#include <map>
#include <mutex>

namespace lua_glue {
namespace {

struct Setters {
    std::mutex mutex;
    /// For each `clear` function, the session that last set its callback. An entry's address is the key of its quiesce
    /// handler.
    std::map<void (*)(), const Session*> lastUser;
};

// Never destroyed, because a host may close its state from a static destructor.
Setters& setters() {
    static auto* const instance = new Setters;
    return *instance;
}

}  // namespace

void clearOnQuiesce(lua_State* state, void (*clear)()) {
    const std::shared_ptr<Session> session = Session::of(state);
    if (!session) return;
    const std::scoped_lock lock(setters().mutex);
    const Session*& lastUser = setters().lastUser[clear];
    lastUser = session.get();
    session->onQuiesce(static_cast<const void*>(&lastUser), [clear, &lastUser, self = session.get()] {
        const std::scoped_lock clearing(setters().mutex);
        if (lastUser == self) clear();
    });
}

}  // namespace lua_glue
