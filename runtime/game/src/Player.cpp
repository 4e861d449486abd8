#include "Player.hpp"

Player::Player(sf::Vector2f position) : sf::CircleShape(20) {
    setOrigin(getGeometricCenter());
    setPosition(position);
}

void Player::walk(sf::Vector2f direction, sf::Time elapsed) {
    if (direction.lengthSquared() > 0) move(direction.normalized() * speed * elapsed.asSeconds());
}
