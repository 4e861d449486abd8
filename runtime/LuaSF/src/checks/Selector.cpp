#include <LuaSF/Checks/Network.hpp>

#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace lua_sf {
namespace {

using Readiness = sf::SocketSelector::ReadinessType;

struct SelectorMember {
    sf::SocketHandle handle;  ///< The one that the socket had when it was added.
    Readiness saved = 0;
};

struct SelectorNote {
    /// The sockets that a script has added to this selector or its original. One that a host filled has others too.
    std::unordered_map<const sf::Socket*, SelectorMember> members;
    /// The sockets that have left since the last wait.
    std::unordered_set<const sf::Socket*> departed;
    /// SFML's list of events may point at freed memory, so only what was saved can be read.
    bool hasStaleEvents = false;
    /// The system may report a socket that has left, so SFML must not wait on this selector again.
    bool needsRebuild = false;
};

/// Reaches the protected function that gives a socket's handle.
struct SocketAccess : sf::Socket {
    static sf::SocketHandle handleOf(const sf::Socket& socket) { return (socket.*&SocketAccess::getNativeHandle)(); }
};

void saveEvents(SelectorNote& note, const sf::SocketSelector& selector) {
    for (auto& [socket, member] : note.members) {
        member.saved = 0;
        for (const Readiness kind : {sf::SocketSelector::Receive, sf::SocketSelector::Send}) {
            if (selector.isReady(*socket, kind)) member.saved |= kind;
        }
    }
}

/// Only a writable selector gets stale.
sf::SocketSelector& writable(const sf::SocketSelector& selector) { return const_cast<sf::SocketSelector&>(selector); }

}  // namespace

void noteAdded(lua_glue::Call& call, const sf::SocketSelector& selector, const sf::Socket& socket) {
    auto& note = lua_glue::noteOn<SelectorNote>(call, selector);
    note.members.try_emplace(&socket, SelectorMember{SocketAccess::handleOf(socket)});
}

void noteCopied(lua_glue::Call& call, const sf::SocketSelector& copy, const sf::SocketSelector& original) {
    lua_glue::noteOn<SelectorNote>(call, copy).members = lua_glue::noteOn<SelectorNote>(call, original).members;
}

bool removeSocket(lua_glue::Call& call, sf::SocketSelector& selector, const sf::Socket& socket) {
    auto& note = lua_glue::noteOn<SelectorNote>(call, selector);
    note.departed.insert(&socket);
    if (!std::exchange(note.hasStaleEvents, true)) saveEvents(note, selector);
    const auto member = note.members.extract(&socket);
    const bool isRemoved = selector.remove(socket);
    const bool isClean = member ? isRemoved && member.mapped().handle == SocketAccess::handleOf(socket) : !isRemoved;
    note.needsRebuild = note.needsRebuild || !isClean;
    return isRemoved;
}

bool isReady(const sf::SocketSelector& selector, lua_glue::Call& call, const sf::Socket& socket, Readiness wanted) {
    const auto& note = lua_glue::noteOn<SelectorNote>(call, selector);
    if (note.hasStaleEvents) {
        const auto member = note.members.find(&socket);
        if (member != note.members.end()) return (member->second.saved & wanted) != 0;
        if (note.departed.contains(&socket)) return false;
        refreshEvents(call, selector);
    }
    return selector.isReady(socket, wanted);
}

void markStale(lua_glue::Call& call, const sf::SocketSelector& selector) {
    lua_glue::noteOn<SelectorNote>(call, selector) = {{}, {}, true, true};
}

void refresh(lua_glue::Call& call, const sf::SocketSelector& selector) {
    auto& note = lua_glue::noteOn<SelectorNote>(call, selector);
    if (note.needsRebuild) writable(selector) = sf::SocketSelector(selector);
    note.needsRebuild = false;
    if (std::exchange(note.hasStaleEvents, false)) note.departed.clear();
}

void refreshEvents(lua_glue::Call& call, const sf::SocketSelector& selector) {
    if (!lua_glue::noteOn<SelectorNote>(call, selector).hasStaleEvents) return;
    refresh(call, selector);
    static_cast<void>(writable(selector).wait(sf::microseconds(1)));
}

}  // namespace lua_sf
