#pragma once

// Preconditions and safe replacements for SFML's network functions.

#include <LuaGlue/Inspect.hpp>

#include <SFML/Network.hpp>

namespace lua_sf {

// `SocketSelector::remove` frees a record that two things may still point at: the events of the selector's last wait,
// and the system's registration of a socket that was closed before its removal. So LuaSF tracks each selector's
// sockets, saves their readiness before a removal, and rebuilds the selector if a registration may be left.

/// Call after `SocketSelector::add`, with its result. Records the socket as a member of the selector.
void trackAddedSocket(lua_glue::Call& call, const sf::SocketSelector& selector, const sf::Socket& socket,
                      bool succeeded);
/// Call after copying a selector. Records the original's sockets as members of the copy.
void trackCopiedSelector(lua_glue::Call& call, const sf::SocketSelector& copy, const sf::SocketSelector& original);
/// Replaces `SocketSelector::remove`. First saves which sockets the last wait found ready.
bool removeSocket(lua_glue::Call& call, sf::SocketSelector& selector, const sf::Socket& socket);
/// Replaces `SocketSelector::isReady`. Answers from the saved readiness if a socket has been removed since the last
/// wait.
bool isReady(const sf::SocketSelector& selector, lua_glue::Call& call, const sf::Socket& socket,
             sf::SocketSelector::ReadinessType wanted = sf::SocketSelector::Receive);

/// Call before `SocketSelector::clear`. Marks the selector's events and registrations as stale.
void markStale(lua_glue::Call& call, const sf::SocketSelector& selector);
/// Call before `SocketSelector::wait`. Rebuilds the selector if the system may still report a removed socket.
void refresh(lua_glue::Call& call, const sf::SocketSelector& selector);
/// Call before SFML reads the selector's events. If a socket has been removed since the last wait, polls the remaining
/// sockets again.
void refreshEvents(lua_glue::Call& call, const sf::SocketSelector& selector);

/// Whether the socket is in the middle of a TLS handshake. LuaSF stores this, because SFML has no getter.
bool& isShakingHands(lua_glue::Call& call, const sf::TcpSocket& socket);

/// Updates `isShakingHands` from the result of `setupTlsClient` or `setupTlsServer`.
inline void trackHandshake(lua_glue::Call& call, const sf::TcpSocket& socket, sf::TcpSocket::TlsStatus status) {
    using Status = sf::TcpSocket::TlsStatus;
    if (status != Status::NotConnected) isShakingHands(call, socket) = status == Status::HandshakeStarted;
}

/// Clears `isShakingHands`. Call before the socket connects or disconnects.
inline void forgetHandshake(lua_glue::Call& call, const sf::TcpSocket& socket) { isShakingHands(call, socket) = false; }

/// Replaces `Packet::clear`. Also resets the position of a partial send, which SFML leaves past the end of the data.
void clearPacket(sf::Packet& packet);

/// Throws if a label of the host name is longer than the 63 characters that DNS allows.
void requireHostname(const sf::String& hostname);

/// Correct the file times in an SFTP result. The server counts them from 1970, but SFML stores them as if they counted
/// from the epoch of std::filesystem's clock.
void correctTimes(sf::Sftp::AttributesResult& result);
void correctTimes(sf::Sftp::ListingResult& result);

}  // namespace lua_sf
