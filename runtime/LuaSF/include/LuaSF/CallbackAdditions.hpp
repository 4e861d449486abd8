#pragma once

// The functions that LuaSF adds to SFML's and that take callbacks. The generator parses this file, like Additions.hpp.

#include <SFML/Network/SocketSelector.hpp>

#include <functional>
#include <utility>

namespace lua_sf::extensions {

/// Adds a socket, with a function that `dispatchReadyCallbacks` calls when the socket can receive.
inline bool add(sf::SocketSelector& self, const sf::Socket& socket,
                std::function<void(sf::SocketSelector::ReadinessType)> readyCallback) {
    return self.add(socket, sf::SocketSelector::Receive, std::move(readyCallback));
}

}  // namespace lua_sf::extensions
