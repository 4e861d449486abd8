#pragma once

#include <LuaGlue/Inspect.hpp>

#include <SFML/Network.hpp>

namespace lua_sf {

// A selector's last events, and the system's record of a socket that was closed first, point at what `remove` frees.

/// After a socket has left the selector.
void markStale(lua_glue::Call& call, const sf::SocketSelector& selector);
/// Before a wait: builds a stale selector anew.
void refresh(lua_glue::Call& call, const sf::SocketSelector& selector);
/// Before its events are read: the same, and finds again which sockets are ready.
void refreshEvents(lua_glue::Call& call, const sf::SocketSelector& selector);

/// Whether the socket has begun a TLS handshake and not finished it, which the class does not say.
bool& isShakingHands(lua_glue::Call& call, const sf::TcpSocket& socket);

/// `Packet::clear`, which also forgets how much of the packet a socket has sent.
void clearPacket(sf::Packet& packet);

void requireHostname(const sf::String& hostname);

// SFML counts a remote file's times from the file clock's epoch as if that were 1970. These move them to their place.
void correctTimes(sf::Sftp::AttributesResult& result);
void correctTimes(sf::Sftp::ListingResult& result);

}  // namespace lua_sf
