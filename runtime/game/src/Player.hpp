#pragma once

#include <LuaGlue/Annotations.hpp>

#include <SFML/Graphics/CircleShape.hpp>
#include <SFML/System/Time.hpp>

/// Scripts see this class as `game.Player`. Add a public method and build, and it appears in Lua and in
/// stubs/game.d.lua.
class LUAGLUE_BIND Player : public sf::CircleShape {
public:
    explicit Player(sf::Vector2f position);

    /// Moves for `elapsed` at the player's speed.
    /// \param direction Where to go; its length does not matter.
    void walk(sf::Vector2f direction, sf::Time elapsed);

    /// In pixels per second.
    float speed = 240;
};
