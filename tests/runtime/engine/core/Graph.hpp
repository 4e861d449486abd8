#pragma once

// A scene graph, whose nodes point at each other.

#include <LuaGlue/Annotations.hpp>

#include <functional>
#include <memory>
#include <vector>

#include "World.hpp"

namespace core {

class LUAGLUE_BIND Node {
public:
    Node() = default;
    Node(const Node&) = delete;

    void setParent(LUAGLUE_RETAIN_AS("parent") LUAGLUE_NULLABLE Node* node) { parent_ = node; }
    void addChild(Node* node) { children_.push_back(node); }
    void removeChild(LUAGLUE_RELEASE Node* node) { std::erase(children_, node); }
    void show(Level* level) { level_ = level; }
    [[nodiscard]] Node* parent() const { return parent_; }
    [[nodiscard]] Node* grandparent() const { return parent_ ? parent_->parent_ : nullptr; }

    void move(int by) { position_ += by; }
    [[nodiscard]] int position() const { return position_; }

    void onClick(std::function<void()> handler) { click_ = std::move(handler); }
    void click() const { click_(); }
    void visit(const std::function<void(Node&)>& visitor) { visitor(*this); }

private:
    Census census_;
    Node* parent_ = nullptr;
    std::vector<Node*> children_;
    Level* level_ = nullptr;
    std::function<void()> click_;
    int position_ = 0;
};

/// Holds a node on behalf of native code.
class LUAGLUE_BIND Stand {
public:
    std::shared_ptr<Node> node;
};

}  // namespace core
