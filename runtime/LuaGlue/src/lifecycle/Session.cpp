#include <algorithm>
#include <exception>

#include "Attachment.hpp"
#include "Directory.hpp"
#include "Entries.hpp"
#include "LiveSession.hpp"

namespace lua_glue {

using namespace lifecycle;

std::shared_ptr<Session> Session::of(lua_State* state) noexcept {
    if (auto listed = directory::find(state)) return listed;
    return attach(state != nullptr ? mainStateOf(state) : nullptr, Restart::No);
}

bool Session::isShutDown() const noexcept { return static_cast<const LiveSession*>(this)->shutDown_; }

bool Session::pushSessionTable(lua_State* state) const noexcept {
    if (isShutDown()) return false;
    lifecycle::pushSessionTable(state);
    return true;
}

void Session::deferError(std::string_view label, std::string_view message) noexcept {
    live(*this).errors.push(label, message);
}

bool Session::onQuiesce(const void* key, std::function<void()> handler) {
    LiveSession& self = live(*this);
    const std::lock_guard guard(self.workMutex_);
    if (self.quiesced_) return false;

    auto& handlers = self.quiesceHandlers_;
    const auto earlier =
        std::find_if(handlers.begin(), handlers.end(), [key](auto& pair) { return pair.first == key; });
    if (earlier == handlers.end()) {
        handlers.emplace_back(key, std::move(handler));
    } else {
        // The old handler is destroyed with the parameter, outside the lock.
        earlier->second.swap(handler);
    }
    return true;
}

bool Session::post(std::function<void()> work) {
    LiveSession& self = live(*this);
    const std::lock_guard guard(self.workMutex_);
    if (self.quiesced_) return false;

    self.posted_.push_back(std::move(work));
    self.hasPosted_ = true;
    return true;
}

void Session::deliverPosted() noexcept {
    LiveSession& self = live(*this);
    if (!self.hasPosted_ || !entries::mayRunOtherWork(self)) return;

    const auto keepAlive = self.weak_from_this().lock();
    entries::beginCallback();
    // Work that is posted meanwhile waits for the next delivery, so a busy producer cannot keep this thread here
    // forever.
    for (const auto& work : self.takePosted()) {
        if (!isShutDown()) self.runDeferringErrors("posted work", work);
    }
    entries::endCallback();
}

CallbackScope::CallbackScope(Session& session, bool mayBlock) noexcept {
    if (session.isShutDown()) return;
    if (!entries::confirmHeld(live(session))) {
        entry_ = entries::enter(live(session), nullptr, static_cast<Blocking>(mayBlock), entries::EndedBy::Owner);
        if (entry_ == 0) return;
    }
    active_ = true;
    entries::beginCallback();
}

CallbackScope::~CallbackScope() {
    if (entry_ != 0) entries::leave(entry_);
    if (active_) entries::endCallback();
}

namespace lifecycle {

void LiveSession::quiesce() noexcept {
    decltype(quiesceHandlers_) handlers;
    {
        const std::lock_guard guard(workMutex_);
        if (std::exchange(quiesced_, true)) return;
        handlers.swap(quiesceHandlers_);
    }
    if (hasPosted_) entries::leave(entries::enter(*this, nullptr, Blocking::Yes, entries::EndedBy::Owner));
    for (const auto& [key, handler] : handlers) runDeferringErrors("quiesce handler", handler);
}

void LiveSession::shutDown() noexcept {
    quiesce();
    {
        const VmGuard guard(lock);
        // The store is released first, so a thread that fails to enter finds its handles already empty.
        hostValues.reset();
        const bool wasRunning = !shutDown_.exchange(true);
        if (wasRunning && guard.held()) dropSessionTable(mainState());
        directory::remove(*this);
    }
    // Drops undelivered work, which may hold a std::shared_ptr to this session.
    takePosted();
}

// Takes no lock: the caller of lua_close already holds the VM, and the context of the host's hooks may be destroyed.
void LiveSession::close() noexcept {
    hostValues.reset();
    shutDown_ = true;
    directory::remove(*this);
    entries::leaveAll(mainState());
    closed = true;
    quiesce();
    takePosted();
}

std::vector<LiveSession::Work> LiveSession::takePosted() noexcept {
    const std::lock_guard guard(workMutex_);
    hasPosted_ = false;
    return std::exchange(posted_, {});
}

void LiveSession::runDeferringErrors(std::string_view label, const Work& work) noexcept {
    try {
        work();
    } catch (const std::exception& error) {
        deferError(label, error.what());
    } catch (...) {
        deferError(label, "unknown C++ exception");
    }
}

}  // namespace lifecycle
}  // namespace lua_glue
