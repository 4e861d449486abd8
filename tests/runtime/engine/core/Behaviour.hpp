#pragma once

// Code that crosses in both directions: virtual functions that scripts implement, and function objects.

#include <LuaGlue/Annotations.hpp>

#include <functional>
#include <memory>
#include <vector>

#include "Codecs.hpp"
#include "World.hpp"

class LUAGLUE_BIND LUAGLUE_IMPLEMENT Brain {
public:
    virtual ~Brain() = default;
    virtual Vec3 think(core::Entity& body, const std::vector<int>& senses) = 0;
    [[nodiscard]] virtual std::string mood() const { return "calm"; }
    [[nodiscard]] virtual int depth(int /*level*/) const { return -1; }
    virtual int grow(int by) { return size += by; }

    int size = 0;
};

namespace core {

class LUAGLUE_BIND Creature {
public:
    void own(std::unique_ptr<Brain> brain) { brains_.push_back(std::move(brain)); }
    void share(std::shared_ptr<Brain> brain) { brains_.push_back(std::move(brain)); }

    std::string live() {
        std::string report;
        for (const auto& brain : brains_) {
            report += brain->mood() + std::to_string(static_cast<int>(brain->think(body_, {1, 2}).x));
        }
        return report + body_.name;
    }

    int feed() { return brains_.at(0)->grow(1); }

    std::function<void(Entity&, Entity*)> onMeet;
    void meet() {
        if (onMeet) onMeet(body_, nullptr);
    }

    std::function<std::string(const std::string&, int)> greeter() {
        return [this](const std::string& greeting, int times) { return greeting + body_.name + std::to_string(times); };
    }

private:
    Entity body_{"body"};
    std::vector<std::shared_ptr<Brain>> brains_;
};

}  // namespace core
