#pragma once

#include <LuaGlue/Inspect.hpp>

#include <SFML/Network.hpp>

namespace lua_sf {

// A selector's last events, and the system's record of a socket that was closed first, point at what `remove` frees.

void noteAdded(lua_glue::Call& call, const sf::SocketSelector& selector, const sf::Socket& socket);

inline void noteAdded(lua_glue::Call& call, const sf::SocketSelector& selector, const sf::Socket& socket,
                      bool succeeded) {
    if (succeeded) noteAdded(call, selector, socket);
}

void noteCopied(lua_glue::Call& call, const sf::SocketSelector& copy, const sf::SocketSelector& original);
/// `remove`, which first saves what the last wait found.
bool removeSocket(lua_glue::Call& call, sf::SocketSelector& selector, const sf::Socket& socket);
/// `isReady`, which answers from what was saved if a socket has left since the last wait.
bool isReady(const sf::SocketSelector& selector, lua_glue::Call& call, const sf::Socket& socket,
             sf::SocketSelector::ReadinessType wanted = sf::SocketSelector::Receive);

/// Before any sockets leave the selector in another way.
void markStale(lua_glue::Call& call, const sf::SocketSelector& selector);
/// Before a wait: builds a stale selector anew.
void refresh(lua_glue::Call& call, const sf::SocketSelector& selector);
/// Before its events are read: the same, and finds again which sockets are ready if any has left.
void refreshEvents(lua_glue::Call& call, const sf::SocketSelector& selector);

/// Whether the socket has begun a TLS handshake and not finished it, which the class does not say.
bool& isShakingHands(lua_glue::Call& call, const sf::TcpSocket& socket);

inline void noteHandshake(lua_glue::Call& call, const sf::TcpSocket& socket, sf::TcpSocket::TlsStatus status) {
    using Status = sf::TcpSocket::TlsStatus;
    if (status != Status::NotConnected) isShakingHands(call, socket) = status == Status::HandshakeStarted;
}

inline void forgetHandshake(lua_glue::Call& call, const sf::TcpSocket& socket) { isShakingHands(call, socket) = false; }

/// `Packet::clear`, which also forgets how much of the packet a socket has sent.
void clearPacket(sf::Packet& packet);

void requireHostname(const sf::String& hostname);

// SFML counts a remote file's times from the file clock's epoch as if that were 1970. These move them to their place.
void correctTimes(sf::Sftp::AttributesResult& result);
void correctTimes(sf::Sftp::ListingResult& result);

}  // namespace lua_sf
