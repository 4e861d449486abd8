#include "World.hpp"

#include <atomic>

namespace core {
namespace {
std::atomic<int> live = 0;
}  // namespace

int liveObjects() { return live; }
Census::Census() noexcept { ++live; }
Census::~Census() { --live; }

// It reads its skin, so that a wrong order of destruction shows under AddressSanitizer.
Entity::~Entity() { name = colour(); }

void entrust(std::shared_ptr<Entity> entity) { entrusted().push_back(std::move(entity)); }

std::vector<std::shared_ptr<Entity>>& entrusted() {
    static std::vector<std::shared_ptr<Entity>> entities;
    return entities;
}

}  // namespace core
