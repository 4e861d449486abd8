#pragma once

// Every way in which an engine owns its objects.

#include <LuaGlue/Annotations.hpp>

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "Export.hpp"

namespace core {

/// How many skins and entities exist.
LUAGLUE_BIND CORE_API int liveObjects();

struct CORE_API Census {
    Census() noexcept;
    Census(const Census& /*other*/) noexcept : Census() {}
    Census& operator=(const Census&) = default;
    ~Census();
};

class LUAGLUE_BIND Skin {
public:
    explicit Skin(std::string colour) : colour(std::move(colour)) {}
    std::string colour;

private:
    Census census_;
};

class LUAGLUE_BIND CORE_API Entity {
public:
    explicit Entity(std::string name) : name(std::move(name)) {}
    Entity(const Entity&) = delete;
    virtual ~Entity();

    std::string name;

    void wear(LUAGLUE_RETAIN_AS("skin") const Skin& skin) { skin_ = &skin; }
    [[nodiscard]] std::string colour() const { return skin_ ? skin_->colour : "none"; }
    void onHit(std::function<int(int)> handler) { handler_ = std::move(handler); }
    int hit(int damage) { return handler_ ? handler_(damage) : -1; }

private:
    Census census_;
    const Skin* skin_ = nullptr;
    std::function<int(int)> handler_;
};

class LUAGLUE_BIND Boss : public Entity, public std::enable_shared_from_this<Boss> {
public:
    using Entity::Entity;
    std::shared_ptr<Entity> again() { return shared_from_this(); }
};

/// Trivial, so only the smart pointer below makes it an object.
struct LUAGLUE_BIND Stats {
    int health = 3;
};

class LUAGLUE_BIND Party {
public:
    std::shared_ptr<Stats> stats = std::make_shared<Stats>();
    std::vector<std::shared_ptr<Entity>> members;

    void join(std::shared_ptr<Entity> member) { members.push_back(std::move(member)); }
    void enlist(LUAGLUE_BORROW Boss& boss) { members.push_back(boss.shared_from_this()); }
    void follow(LUAGLUE_NULLABLE const std::shared_ptr<const Entity>& leader) { leader_ = leader; }
    [[nodiscard]] std::shared_ptr<const Entity> leader() const { return leader_.lock(); }

private:
    std::weak_ptr<const Entity> leader_;
};

LUAGLUE_BIND inline std::shared_ptr<Entity> dressed(const Skin& skin) {
    auto entity = std::make_shared<Entity>("dressed");
    entity->wear(skin);
    return entity;
}

LUAGLUE_BIND inline std::shared_ptr<const Entity> statue() { return std::make_shared<Entity>("statue"); }

LUAGLUE_BIND inline void dress(Entity& entity, const Skin& skin) { entity.wear(skin); }

class LUAGLUE_BIND Level {
public:
    void adopt(std::unique_ptr<Entity> entity) { entities_.push_back(std::move(entity)); }
    std::unique_ptr<Entity> takeLast() {
        if (entities_.empty()) return nullptr;
        auto last = std::move(entities_.back());
        entities_.pop_back();
        return last;
    }
    void remove(Entity* entity) {
        std::erase_if(entities_, [&](const auto& owned) { return owned.get() == entity; });
    }
    void clear() { entities_.clear(); }
    [[nodiscard]] const std::vector<std::unique_ptr<Entity>>& entities() const { return entities_; }
    LUAGLUE_STABLE std::map<std::string, Entity*> byName() {
        std::map<std::string, Entity*> found;
        for (const auto& entity : entities_) found[entity->name] = entity.get();
        return found;
    }

    Skin& addSkin(const std::string& colour) { return skins_.emplace_back(colour); }

private:
    // Its entities may wear its skins, so those never move and go last.
    std::deque<Skin> skins_;
    std::vector<std::unique_ptr<Entity>> entities_;
};

class LUAGLUE_BIND Camera {
public:
    void watch(std::vector<Entity*> entities) { watched = std::move(entities); }
    void add(Entity* entity) { watched.push_back(entity); }
    void remove(LUAGLUE_RELEASE Entity* entity) { std::erase(watched, entity); }

    std::vector<Entity*> watched;
};

LUAGLUE_BIND inline std::string namesAfter(const std::vector<const Entity*>& entities,
                                           const std::function<void()>& first) {
    first();
    std::string names;
    for (const Entity* entity : entities) names += entity->name;
    return names;
}

/// What the host keeps, and uses after the state has closed.
LUAGLUE_BIND CORE_API void entrust(std::shared_ptr<Entity> entity);
CORE_API std::vector<std::shared_ptr<Entity>>& entrusted();

}  // namespace core
