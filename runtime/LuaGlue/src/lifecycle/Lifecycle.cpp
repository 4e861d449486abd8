#include <LuaGlue/Lifecycle.hpp>

#include <new>

#include "Attachment.hpp"
#include "Directory.hpp"
#include "Entries.hpp"

namespace lua_glue {

using namespace lifecycle;
using entries::EndedBy;

namespace {

constexpr int status(bool succeeded) noexcept { return succeeded ? 0 : 1; }

entries::Id enterAsHost(lua_State* state, Blocking blocking, EndedBy endedBy) noexcept {
    const auto session = directory::find(state);
    const entries::Id entry = session ? entries::enter(*session, state, blocking, endedBy) : 0;
    if (entry != 0) session->deliverPosted();
    return entry;
}

}  // namespace

int InitializeState(lua_State* state) noexcept { return status(attach(state, Restart::Yes) != nullptr); }

int AdoptState(lua_State* state) noexcept {
    lua_State* mainState = mainStateOf(state);
    const bool hostKnowsUs = directory::find(mainState) != nullptr;
    const auto session = attach(mainState, Restart::Yes);
    if (!session || hostKnowsUs) return status(session != nullptr);

    // The entry's Id is discarded, so the entry lasts until the state closes.
    if (entries::enter(*session, mainState, Blocking::Yes, EndedBy::Owner) == 0) {
        session->shutDown();
        return status(false);
    }
    session->leavesDuringWaits = true;
    return status(true);
}

int SetStateExecutionHooks(lua_State* state, StateEnterHook enter, StateTryEnterHook tryEnter, StateLeaveHook leave,
                           void* context) noexcept {
    const auto session = directory::find(state);
    const bool allOrNone = (enter == nullptr) == (tryEnter == nullptr) && (enter == nullptr) == (leave == nullptr);
    if (!session || !allOrNone) return status(false);

    try {
        HookGeneration& generation = session->lock.prepare({enter, tryEnter, leave, context});
        const VmGuard guard(session->lock);
        return status(entries::switchLock(*session, generation));
    } catch (const std::bad_alloc&) {
        return status(false);
    }
}

int SetStateOwnsExecutionHook(lua_State* state, StateOwnsExecutionHook owns) noexcept {
    const auto session = directory::find(state);
    return status(session && session->lock.setOwnershipProbe(owns));
}

int SetStateLeavesDuringWaits(lua_State* state, bool enabled) noexcept {
    const auto session = directory::find(state);
    if (session) session->leavesDuringWaits = enabled;
    return status(session != nullptr);
}

int EnterState(lua_State* state) noexcept { return enterAsHost(state, Blocking::Yes, EndedBy::LeaveCall) != 0 ? 1 : 0; }

int TryEnterState(lua_State* state) noexcept {
    return enterAsHost(state, Blocking::No, EndedBy::LeaveCall) != 0 ? 1 : 0;
}

void LeaveState(lua_State* state) noexcept { entries::leave(entries::newestForLeaveCall(state)); }

int TakeDeferredCallbackError(lua_State* state, char* buffer, std::size_t capacity) noexcept {
    const auto session = directory::find(state);
    return session && buffer != nullptr && capacity != 0 && session->errors.take({buffer, capacity}) ? 1 : 0;
}

void QuiesceState(lua_State* state) noexcept {
    if (const auto session = directory::find(state)) session->quiesce();
}

void ShutdownState(lua_State* state) noexcept {
    if (const auto session = directory::find(state)) session->shutDown();
}

detail::EntryScope::~EntryScope() { entries::leave(entry_); }

ExecutionScope::ExecutionScope(lua_State* state) noexcept
    : EntryScope(enterAsHost(state, Blocking::Yes, EndedBy::Owner)) {}

TryExecutionScope::TryExecutionScope(lua_State* state) noexcept
    : EntryScope(enterAsHost(state, Blocking::No, EndedBy::Owner)) {}

}  // namespace lua_glue
