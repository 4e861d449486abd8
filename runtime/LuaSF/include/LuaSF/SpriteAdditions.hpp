#pragma once

// The functions that LuaSF adds for drawing many sprites. The generator parses this file, like Additions.hpp.

#include <LuaSF/SpriteBatch.hpp>

#include <cstdint>

namespace lua_sf::extensions {

/// Like `VertexArray.setPositions`.
void setPositions(sf::VertexBuffer& self, const float* numbers, std::size_t count, std::size_t first = 0);
/// Like `VertexArray.setTexCoords`.
void setTexCoords(sf::VertexBuffer& self, const float* numbers, std::size_t count, std::size_t first = 0);
/// Like `VertexArray.setColors`.
void setColors(sf::VertexBuffer& self, const std::uint8_t* numbers, std::size_t count, std::size_t first = 0);

// These take and return degrees as plain numbers, so that a script need not allocate an sf.Angle.

inline float getRotationDegrees(const sf::Transformable& self) { return self.getRotation().asDegrees(); }
inline void setRotationDegrees(sf::Transformable& self, float degrees) { self.setRotation(sf::degrees(degrees)); }
inline void rotateDegrees(sf::Transformable& self, float degrees) { self.rotate(sf::degrees(degrees)); }
inline float getRotationDegrees(const sf::View& self) { return self.getRotation().asDegrees(); }
inline void setRotationDegrees(sf::View& self, float degrees) { self.setRotation(sf::degrees(degrees)); }
inline void rotateDegrees(sf::View& self, float degrees) { self.rotate(sf::degrees(degrees)); }
inline sf::Transform& rotateDegrees(sf::Transform& self, float degrees) { return self.rotate(sf::degrees(degrees)); }

}  // namespace lua_sf::extensions
