#pragma once

#include <LuaGlue/Annotations.hpp>

#include <SFML/Graphics/Sprite.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "Vec3.hpp"

LUAGLUE_BIND inline Vec3 add(Vec3 left, Vec3 right) { return {left.x + right.x, left.y + right.y, left.z + right.z}; }

/// Something that stands in the arena.
class LUAGLUE_BIND Actor : public sf::Sprite {
public:
    using sf::Sprite::Sprite;

    std::string name;
    int health = 10;
    std::function<void(int)> onHurt;

    /// \param damage How much health it loses.
    LUAGLUE_NAME("hurt") void applyDamage(int damage) {
        health -= damage;
        if (onHurt) onHurt(damage);
    }

    void follow(LUAGLUE_RETAIN_AS("leader") LUAGLUE_NULLABLE const Actor* leader) { leader_ = leader; }
    [[nodiscard]] const Actor* leader() const { return leader_; }

    LUAGLUE_SKIP void serialize(char** /*cursor*/) const {}

private:
    const Actor* leader_ = nullptr;
};

/// What happens to each actor in a turn.
class LUAGLUE_BIND LUAGLUE_IMPLEMENT Hazard {
public:
    virtual ~Hazard() = default;
    virtual void affect(Actor& actor) = 0;
};

class LUAGLUE_BIND Arena {
public:
    std::vector<std::shared_ptr<Actor>> actors;

    void addHazard(std::unique_ptr<Hazard> hazard) { hazards_.push_back(std::move(hazard)); }

    void turn() {
        for (const auto& hazard : hazards_) {
            for (const auto& actor : actors) hazard->affect(*actor);
        }
    }

private:
    std::vector<std::unique_ptr<Hazard>> hazards_;
};
