// SFML's classes bound as sol2's manual shows. Compiled twice: OPEN_SOL2 names the entry point.

#include "Sol2.hpp"

#include <SFML/Graphics.hpp>

#include <cstdint>

#include "Peers.hpp"

namespace {

void bindValues(sol::table module) {
    using sf::Vector2f;
    auto vector = module.new_usertype<Vector2f>("Vector2f", sol::constructors<Vector2f(), Vector2f(float, float)>());
    vector["x"] = &Vector2f::x;
    vector["y"] = &Vector2f::y;
    vector["length"] = &Vector2f::length;
    vector[sol::meta_function::addition] = [](const Vector2f& left, const Vector2f& right) { return left + right; };
    vector[sol::meta_function::subtraction] = [](const Vector2f& left, const Vector2f& right) { return left - right; };
    vector[sol::meta_function::multiplication] =
        sol::overload([](const Vector2f& left, float right) { return left * right; },
                      [](float left, const Vector2f& right) { return left * right; });

    using sf::Color;
    using Byte = std::uint8_t;
    auto color = module.new_usertype<Color>(
        "Color", sol::constructors<Color(), Color(Byte, Byte, Byte), Color(Byte, Byte, Byte, Byte)>());
    color["r"] = &Color::r;
    color["g"] = &Color::g;
    color["b"] = &Color::b;
    color["a"] = &Color::a;
    color["Red"] = sol::var(Color::Red);

    using sf::FloatRect;
    auto rect =
        module.new_usertype<FloatRect>("FloatRect", sol::constructors<FloatRect(), FloatRect(Vector2f, Vector2f)>());
    rect["position"] = &FloatRect::position;
    rect["size"] = &FloatRect::size;
    rect["contains"] = &FloatRect::contains;
    rect["findIntersection"] = &FloatRect::findIntersection;

    auto vertex = module.new_usertype<sf::Vertex>("Vertex", sol::constructors<sf::Vertex()>());
    vertex["position"] = &sf::Vertex::position;
    vertex["color"] = &sf::Vertex::color;
    vertex["texCoords"] = &sf::Vertex::texCoords;

    module.new_usertype<sf::Angle>("Angle");
    module["degrees"] = &sf::degrees;
}

void bindShapes(sol::table module) {
    using sf::Transformable;
    auto transformable = module.new_usertype<Transformable>("Transformable");
    transformable["setPosition"] = &Transformable::setPosition;
    transformable["getPosition"] = &Transformable::getPosition;
    transformable["setRotation"] = &Transformable::setRotation;
    transformable["move"] = &Transformable::move;

    auto shape = module.new_usertype<sf::Shape>("Shape", sol::no_constructor, sol::base_classes,
                                                sol::bases<Transformable, sf::Drawable>());
    shape["setFillColor"] = &sf::Shape::setFillColor;

    using sf::CircleShape;
    auto circle = module.new_usertype<CircleShape>(
        "CircleShape", sol::constructors<CircleShape(), CircleShape(float), CircleShape(float, std::size_t)>(),
        sol::base_classes, sol::bases<sf::Shape, Transformable, sf::Drawable>());
    circle["getRadius"] = &CircleShape::getRadius;
}

}  // namespace

void OPEN_SOL2(lua_State* state) {
    sol::table module = sol::state_view(state).create_named_table("sf");
    bindValues(module);
    bindShapes(module);
    module.create_named("Keyboard").new_enum("Key", "A", sf::Keyboard::Key::A, "B", sf::Keyboard::Key::B);
}
