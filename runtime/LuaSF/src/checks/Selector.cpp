#include <LuaSF/Checks/Network.hpp>

#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace lua_sf {
namespace {

using Readiness = sf::SocketSelector::ReadinessType;

struct SelectorMember {
    sf::SocketHandle handle;       ///< The socket's handle when it was added. Closing the socket changes it.
    Readiness savedReadiness = 0;  ///< The result of the last wait. Valid while `hasStaleEvents` is set.
};

struct SelectorState {
    /// The sockets that scripts have added to this selector, or to the one that it was copied from. Sockets that a host
    /// added in C++ are not listed.
    std::unordered_map<const sf::Socket*, SelectorMember> members;
    /// The sockets that have been removed since the last wait.
    std::unordered_set<const sf::Socket*> removed;
    /// Set if SFML's list of events may point at freed memory, so that only `savedReadiness` may be read.
    bool hasStaleEvents = false;
    /// Set if the system may still report a removed socket, so that the selector must be rebuilt before the next wait.
    bool needsRebuild = false;
};

/// Gives access to the protected `Socket::getNativeHandle`.
struct SocketAccess : sf::Socket {
    static sf::SocketHandle handleOf(const sf::Socket& socket) { return (socket.*&SocketAccess::getNativeHandle)(); }
};

void saveEvents(SelectorState& tracked, const sf::SocketSelector& selector) {
    for (auto& [socket, member] : tracked.members) {
        member.savedReadiness = 0;
        for (const Readiness kind : {sf::SocketSelector::Receive, sf::SocketSelector::Send}) {
            if (selector.isReady(*socket, kind)) member.savedReadiness |= kind;
        }
    }
}

/// The cast is safe: only `remove` and `clear` make a selector stale, and a const selector allows neither.
sf::SocketSelector& writable(const sf::SocketSelector& selector) { return const_cast<sf::SocketSelector&>(selector); }

}  // namespace

void trackAddedSocket(lua_glue::Call& call, const sf::SocketSelector& selector, const sf::Socket& socket,
                      bool succeeded) {
    if (!succeeded) return;
    auto& tracked = lua_glue::noteOn<SelectorState>(call, selector);
    tracked.members.try_emplace(&socket, SelectorMember{SocketAccess::handleOf(socket)});
}

void trackCopiedSelector(lua_glue::Call& call, const sf::SocketSelector& copy, const sf::SocketSelector& original) {
    lua_glue::noteOn<SelectorState>(call, copy).members = lua_glue::noteOn<SelectorState>(call, original).members;
}

bool removeSocket(lua_glue::Call& call, sf::SocketSelector& selector, const sf::Socket& socket) {
    auto& tracked = lua_glue::noteOn<SelectorState>(call, selector);
    tracked.removed.insert(&socket);
    if (!std::exchange(tracked.hasStaleEvents, true)) saveEvents(tracked, selector);
    const auto member = tracked.members.extract(&socket);
    const bool isRemoved = selector.remove(socket);
    // SFML unregisters a socket by its current handle, so a socket that was closed or reopened may stay registered.
    const bool isClean = member ? isRemoved && member.mapped().handle == SocketAccess::handleOf(socket) : !isRemoved;
    tracked.needsRebuild = tracked.needsRebuild || !isClean;
    return isRemoved;
}

bool isReady(const sf::SocketSelector& selector, lua_glue::Call& call, const sf::Socket& socket, Readiness wanted) {
    const auto& tracked = lua_glue::noteOn<SelectorState>(call, selector);
    if (tracked.hasStaleEvents) {
        const auto member = tracked.members.find(&socket);
        if (member != tracked.members.end()) return (member->second.savedReadiness & wanted) != 0;
        if (tracked.removed.contains(&socket)) return false;
        refreshEvents(call, selector);
    }
    return selector.isReady(socket, wanted);
}

void markStale(lua_glue::Call& call, const sf::SocketSelector& selector) {
    lua_glue::noteOn<SelectorState>(call, selector) = {{}, {}, true, true};
}

void refresh(lua_glue::Call& call, const sf::SocketSelector& selector) {
    auto& tracked = lua_glue::noteOn<SelectorState>(call, selector);
    if (tracked.needsRebuild) writable(selector) = sf::SocketSelector(selector);
    tracked.needsRebuild = false;
    if (std::exchange(tracked.hasStaleEvents, false)) tracked.removed.clear();
}

void refreshEvents(lua_glue::Call& call, const sf::SocketSelector& selector) {
    if (!lua_glue::noteOn<SelectorState>(call, selector).hasStaleEvents) return;
    refresh(call, selector);
    static_cast<void>(writable(selector).wait(sf::microseconds(1)));
}

}  // namespace lua_sf
