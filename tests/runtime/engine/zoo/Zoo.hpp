#pragma once

// Objects that come as their base, in a module that has RTTI.

#include <functional>
#include <memory>
#include <vector>

namespace zoo {

struct Tagged {
    virtual ~Tagged() = default;
    int tag = 7;
};

struct Animal {
    virtual ~Animal() = default;
};

/// Its Animal does not start where it does.
struct Bird : Tagged, Animal {
    int wings = 2;
};

struct Owl : Bird {};

}  // namespace zoo

struct UnboundOwl : zoo::Owl {};

namespace zoo {

inline std::unique_ptr<Animal> hatch() { return std::make_unique<UnboundOwl>(); }
inline std::shared_ptr<Animal> lend() { return std::make_shared<Bird>(); }

class Cage {
public:
    Cage() : animal_(hatch()) {}
    [[nodiscard]] Animal* animal() const { return animal_.get(); }
    [[nodiscard]] std::vector<const Animal*> all() const { return {animal_.get()}; }
    void visit(const std::function<void(Animal&)>& visitor) const { visitor(*animal_); }

private:
    std::unique_ptr<Animal> animal_;
};

}  // namespace zoo
