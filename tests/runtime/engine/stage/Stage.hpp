#pragma once

// A module that is built on two others, each in a shared library of its own.

#include <LuaGlue/Annotations.hpp>

#include <SFML/Graphics.hpp>

#include <Codecs.hpp>
#include <Data.hpp>
#include <World.hpp>

namespace stage {

class Actor : public sf::Sprite {
public:
    using sf::Sprite::Sprite;

    sf::String title;
    sf::Vector2f velocity;

    void step(sf::Time time) { move(velocity * time.asSeconds()); }
    [[nodiscard]] std::vector<sf::Vector2f> corners() const {
        const sf::FloatRect bounds = getGlobalBounds();
        return {bounds.position, bounds.position + bounds.size};
    }
};

class Scene : public sf::Drawable {
public:
    void add(std::shared_ptr<sf::Drawable> drawable) { drawables_.push_back(std::move(drawable)); }

private:
    void draw(sf::RenderTarget& target, sf::RenderStates states) const override {
        for (const auto& drawable : drawables_) target.draw(*drawable, states);
    }

    std::vector<std::shared_ptr<sf::Drawable>> drawables_;
};

class Hero : public core::Entity {
public:
    Hero() : Entity("hero") {}

    core::Cell cell;
    core::Element element = core::Element::Water;
    Vec3 position;
};

inline sf::Color tint(sf::Color colour, sf::PrimitiveType /*type*/) { return colour * sf::Color::Red; }

}  // namespace stage
