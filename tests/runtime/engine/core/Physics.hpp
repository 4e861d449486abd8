#pragma once

// A world that owns its bodies and joints, and destroys them one by one.

#include <LuaGlue/Annotations.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "World.hpp"

namespace core {

class LUAGLUE_BIND Fixture {
public:
    std::string name = "a name that is too long for a small string";
};

class LUAGLUE_BIND Body {
public:
    int mass = 1;

    Fixture& attach() { return fixtures_.emplace_back(); }
    LUAGLUE_RULE("destroys: fixture") void detach(Fixture* fixture) {
        fixtures_.remove_if([&](const Fixture& own) { return &own == fixture; });
    }
    void setSkin(const Skin* skin) { skin_ = skin; }
    [[nodiscard]] std::string colour() const { return skin_ ? skin_->colour : "none"; }
    void push(Body& other) { other.mass += mass; }

private:
    Census census_;
    std::list<Fixture> fixtures_;
    const Skin* skin_ = nullptr;
};

struct LUAGLUE_BIND Contact {
    Body* first = nullptr;
};

class LUAGLUE_BIND LUAGLUE_RULE("downcast: {Hinge: self.isHinge()}") Joint {
public:
    virtual ~Joint() = default;
    [[nodiscard]] virtual bool isHinge() const { return false; }
    [[nodiscard]] int load() const { return body_ ? body_->mass : 0; }

private:
    friend class Space;
    Body* body_ = nullptr;
};

class LUAGLUE_BIND Hinge : public Joint {
public:
    [[nodiscard]] bool isHinge() const override { return true; }
    int angle = 90;
};

class LUAGLUE_BIND Space {
public:
    Space() = default;
    Space(const Space&) = delete;

    Body* spawn() { return &bodies_.emplace_back(); }
    [[nodiscard]] const Body* first() const { return bodies_.empty() ? nullptr : &bodies_.front(); }
    LUAGLUE_RULE("destroys: body") void destroy(Body* body) {
        joints_.remove_if([&](const auto& joint) { return joint->body_ == body; });
        bodies_.remove_if([&](const Body& own) { return &own == body; });
    }
    LUAGLUE_RULE("destroys: '*'") void clear() {
        joints_.clear();
        bodies_.clear();
    }

    Joint* join(LUAGLUE_BORROW Body* body, bool turns) {
        if (std::none_of(bodies_.begin(), bodies_.end(), [&](const Body& own) { return &own == body; })) return nullptr;
        Joint& joint = *joints_.emplace_back(turns ? std::make_unique<Hinge>() : std::make_unique<Joint>());
        joint.body_ = body;
        return &joint;
    }
    LUAGLUE_RULE("destroys: joint") void sever(Joint* joint) {
        joints_.remove_if([&](const auto& own) { return own.get() == joint; });
    }

    void step(const std::function<void(Contact&, Body&)>& onContact) {
        for (Body& body : bodies_) {
            Contact contact{&body};
            onContact(contact, body);
        }
    }
    LUAGLUE_RULE("allows_changes: true") void tick(const std::function<void()>& logic) {
        logic();
        notes_.clear();
    }
    Skin& note() { return notes_.emplace_back("a colour whose name needs the heap"); }

private:
    std::list<Body> bodies_;
    std::list<std::unique_ptr<Joint>> joints_;
    std::list<Skin> notes_;
};

/// Its members move when it changes.
class LUAGLUE_BIND Soldier {
public:
    void attack(Soldier& other) { --other.health; }
    void setSkin(const Skin* skin) { skin_ = skin; }
    void setBadge(int place, const Skin* /*skin*/) { health += place; }
    [[nodiscard]] std::string colour() const { return skin_ ? skin_->colour : "none"; }

    int health = 10;
    Soldier* target = nullptr;

private:
    const Skin* skin_ = nullptr;
};

class LUAGLUE_BIND Squad {
public:
    Soldier& at(std::size_t index) { return soldiers_.at(index); }
    [[nodiscard]] const Soldier& at(std::size_t index) const { return soldiers_.at(index); }
    void rotate() { std::swap(soldiers_.at(0), soldiers_.at(1)); }

private:
    std::vector<Soldier> soldiers_{2};
};

LUAGLUE_BIND inline void collide(Soldier& left, Soldier& right) { left.health = --right.health; }

class LUAGLUE_BIND Line {
public:
    [[nodiscard]] std::string text() const { return lines_->at(index_); }
    [[nodiscard]] Line next() const { return {lines_, index_ + 1}; }
    void split() { lines_->resize(lines_->size() + 100, "more"); }

private:
    friend class Script;
    Line(std::vector<std::string>* lines, std::size_t index) : lines_(lines), index_(index) {}

    std::vector<std::string>* lines_;
    std::size_t index_;
};

class LUAGLUE_BIND Script {
public:
    [[nodiscard]] Line first() const { return {lines_.get(), 0}; }
    void load(const char* text) { lines_ = std::make_unique<std::vector<std::string>>(2, text); }
    void load(const std::string& text) { load(std::to_string(text.size()).c_str()); }
    void read(const std::function<void(const Script&)>& reader) const { reader(Script()); }

private:
    std::unique_ptr<std::vector<std::string>> lines_ = std::make_unique<std::vector<std::string>>(2, "empty");
};

struct LUAGLUE_BIND Bookmark {
    explicit Bookmark(Line line) : line(line) {}
    Line line;
};

struct LUAGLUE_BIND Amount {
    Amount(short /*value*/) : made("short") {}
    Amount(float /*value*/) : made("float") {}
    Amount(std::int64_t /*value*/) : made("int64") {}
    Amount(double /*value*/) : made("double") {}
    std::string made;
};

LUAGLUE_BIND inline std::string howMade(const Amount& amount) { return amount.made; }
LUAGLUE_BIND inline std::string signOf(int /*value*/) { return "int"; }
LUAGLUE_BIND inline std::string signOf(std::uint64_t /*value*/) { return "uint64"; }

}  // namespace core
