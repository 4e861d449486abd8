#pragma once

// What the tests register by hand.

#include <memory>
#include <string>
#include <vector>

#include "Fixtures.hpp"

struct Stats {
    int strength = 1;
    std::vector<int> rolls;
};

template <>
struct lua_glue::StructTraits<Stats> : lua_glue::IndependentValue<Stats> {};

struct Skin {
    std::string colour = "a colour whose name needs the heap";
    Counted counted;
};

struct Named {
    virtual ~Named() = default;
    [[nodiscard]] const std::string& getName() const noexcept { return name; }

    std::string name = "nobody";
};

/// Never bound.
struct Aged {
    int age = 0;
};

struct Actor : Aged, Named {
    Actor() = default;
    explicit Actor(const Skin& worn) : skin(&worn) {}
    int heal(int amount) { return health += amount; }

    int health = 10;
    const int id = 7;
    Stats stats;
    const Skin* skin = nullptr;
    Counted counted;
};

struct Flying {
    virtual ~Flying() = default;

    double height = 3;
};

struct Dragon : Flying, Actor {};

/// Claims to be copyable, as any class with a vector of unique_ptr does.
struct Scene {
    Actor& spawn() { return *actors.emplace_back(std::make_unique<Actor>()); }

    std::vector<std::unique_ptr<Actor>> actors;
};

void bindClasses(lua_glue::StateView lua);
/// Binds a class named Namesake from the unnamed namespace of Lifetimes.cpp.
void bindOtherNamesake(lua_glue::StateView lua);
