// SFML's explicit conversions, for values that the new type can hold.

#include <LuaGlue/Protect.hpp>
#include <LuaSF/Additions.hpp>

#include <cmath>
#include <limits>

namespace lua_sf::extensions {
namespace {

template <class Integer>
Integer whole(double value) {
    using Limits = std::numeric_limits<Integer>;
    const double cut = std::trunc(value);
    if (!(cut >= Limits::min() && cut <= Limits::max())) lua_glue::fail("%.14g is out of range", value);
    return static_cast<Integer>(cut);
}

template <class Integer, class T>
sf::Vector2<Integer> whole(sf::Vector2<T> vector) {
    return {whole<Integer>(vector.x), whole<Integer>(vector.y)};
}

}  // namespace

sf::Vector2f toVector2f(sf::Vector2i self) { return sf::Vector2f(self); }
sf::Vector2f toVector2f(sf::Vector2u self) { return sf::Vector2f(self); }
sf::Vector3f toVector3f(sf::Vector3i self) { return sf::Vector3f(self); }
sf::FloatRect toFloatRect(sf::IntRect self) { return sf::FloatRect(self); }

sf::Vector2i toVector2i(sf::Vector2f self) { return whole<int>(self); }
sf::Vector2i toVector2i(sf::Vector2u self) { return whole<int>(self); }
sf::Vector2u toVector2u(sf::Vector2f self) { return whole<unsigned int>(self); }
sf::Vector2u toVector2u(sf::Vector2i self) { return whole<unsigned int>(self); }
sf::Vector3i toVector3i(sf::Vector3f self) { return {whole<int>(self.x), whole<int>(self.y), whole<int>(self.z)}; }
sf::IntRect toIntRect(sf::FloatRect self) { return {whole<int>(self.position), whole<int>(self.size)}; }

}  // namespace lua_sf::extensions
