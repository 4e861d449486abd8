# Rules for sf.SpriteBatch and the other additions for drawing many sprites. They are not in SFML.yaml, because a user's
# edited copy of that file may replace its `code`.

code: |
  #include <LuaSF/SpriteAdditions.hpp>

rules:
  lua_sf::extensions::Placements: {codec: "{x: number, y: number, degrees: number?, scaleX: number?, scaleY: number?}[]"}
  lua_sf::extensions::SpriteBatch: {size: self.nativeBytes()}
  lua_sf::extensions::SpriteBatch::nativeBytes: {exclude: it paces the collector}
  lua_sf::extensions::SpriteBatch::{add,addAll,set*,clear}: {invalidates: false}
  lua_sf::extensions::SpriteBatch::{add,set}(..., sprite): {borrows: sprite}
  lua_sf::extensions::SpriteBatch::addAll(xs, ...): {buffers: {xs: xCount, ys: yCount}}
  lua_sf::extensions::SpriteBatch::addAll(_, _, _, _, degrees, ...): {buffers: {degrees: degreeCount}}
  lua_sf::extensions::SpriteBatch::addAll(..., scaleYCount): {buffers: {scalesX: scaleXCount, scalesY: scaleYCount}}

  lua_sf::extensions::{setRotation,rotate}Degrees(sf::Transformable, _): {allows_busy: true}
  lua_sf::extensions::getRotationDegrees(sf::Transformable): {allows_busy: true}
  lua_sf::extensions::{setRotation,rotate}Degrees({sf::Transformable,sf::View}, _):
    requires: {lua_sf::wraps(sf::degrees(degrees)): a finite angle of under 2 billion turns}

  # setPositions, setTexCoords and setColors leave the other attributes as they are, so those must not be undefined.
  sf::VertexBuffer::create: {through: lua_sf::createVertexBuffer}
