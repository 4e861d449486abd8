// Conversions between SFML's vector and rectangle types. Unlike SFML's own, they throw if a value is out of range.

#include <LuaGlue/Protect.hpp>
#include <LuaSF/Additions.hpp>

#include <cmath>
#include <limits>

namespace lua_sf::extensions {
namespace {

template <class Integer>
Integer truncateTo(double value) {
    using Limits = std::numeric_limits<Integer>;
    const double truncated = std::trunc(value);
    if (!(truncated >= Limits::min() && truncated <= Limits::max())) lua_glue::fail("%.14g is out of range", value);
    return static_cast<Integer>(truncated);
}

template <class Integer, class T>
sf::Vector2<Integer> truncateTo(sf::Vector2<T> vector) {
    return {truncateTo<Integer>(vector.x), truncateTo<Integer>(vector.y)};
}

}  // namespace

sf::Vector2f toVector2f(sf::Vector2i self) { return sf::Vector2f(self); }
sf::Vector2f toVector2f(sf::Vector2u self) { return sf::Vector2f(self); }
sf::Vector3f toVector3f(sf::Vector3i self) { return sf::Vector3f(self); }
sf::FloatRect toFloatRect(sf::IntRect self) { return sf::FloatRect(self); }

sf::Vector2i toVector2i(sf::Vector2f self) { return truncateTo<int>(self); }
sf::Vector2i toVector2i(sf::Vector2u self) { return truncateTo<int>(self); }
sf::Vector2u toVector2u(sf::Vector2f self) { return truncateTo<unsigned int>(self); }
sf::Vector2u toVector2u(sf::Vector2i self) { return truncateTo<unsigned int>(self); }
sf::Vector3i toVector3i(sf::Vector3f self) {
    return {truncateTo<int>(self.x), truncateTo<int>(self.y), truncateTo<int>(self.z)};
}
sf::IntRect toIntRect(sf::FloatRect self) { return {truncateTo<int>(self.position), truncateTo<int>(self.size)}; }

}  // namespace lua_sf::extensions
