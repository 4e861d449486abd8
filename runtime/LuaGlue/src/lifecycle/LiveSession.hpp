#pragma once

#include <LuaGlue/Session.hpp>

#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

#include "ErrorQueue.hpp"
#include "VmLock.hpp"

namespace lua_glue::lifecycle {

/// The implementation of Session, whose data is kept out of the public header.
class LiveSession final : public Session, public std::enable_shared_from_this<LiveSession> {
public:
    explicit LiveSession(lua_State* mainState) noexcept : Session(mainState), lock(mainState) {}

    /// Refuses new posted work, delivers what is queued, and runs the quiesce handlers. Later calls do nothing.
    void quiesce() noexcept;

    /// Quiesces, then stops the session while holding the VM.
    void shutDown() noexcept;

    /// Stops the session from inside lua_close.
    void close() noexcept;

    VmLock lock;
    ErrorQueue errors;
    std::atomic<bool> leavesDuringWaits{false};
    /// Whether a thread has left the VM in the middle of a C function.
    std::atomic<bool> hasParkedThread{false};
    /// Whether lua_close has run, after which another state may reuse this one's addresses.
    std::atomic<bool> closed{false};
    /// The Lua threads that the directory maps to this session. Guarded by the directory's lock.
    std::vector<lua_State*> knownThreads;
    /// The value API's Store for this session, which is released at shutdown. Guarded by the VM.
    std::shared_ptr<void> hostValues;

private:
    friend class lua_glue::Session;

    using Work = std::function<void()>;

    std::vector<Work> takePosted() noexcept;
    void runDeferringErrors(std::string_view label, const Work& work) noexcept;

    std::atomic<bool> shutDown_{false};
    std::atomic<bool> hasPosted_{false};

    /// Guards the members below. It is never held while posted work or a handler runs.
    std::mutex workMutex_;
    bool quiesced_ = false;
    std::vector<Work> posted_;
    std::vector<std::pair<const void*, Work>> quiesceHandlers_;
};

inline LiveSession& live(Session& session) noexcept { return static_cast<LiveSession&>(session); }

}  // namespace lua_glue::lifecycle
