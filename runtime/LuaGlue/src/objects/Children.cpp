#include "objects/Children.hpp"

#include "objects/Links.hpp"
#include "objects/References.hpp"

#include <algorithm>
#include <utility>

namespace lua_glue::detail {
namespace {

bool isA(const Class& type, TypeId id) noexcept {
    return type.id == id ||
           std::any_of(type.bases.begin(), type.bases.end(), [id](auto& base) { return base.id == id; });
}

/// The first of `type` and its bases that has a `destroys` rule, or null.
const Class* childClassOf(const World& world, const Class& type) {
    if (type.ownedBy != 0) return &type;
    for (const Base& base : type.bases) {
        if (const Class& candidate = world.classOf(base.id); candidate.ownedBy != 0) return &candidate;
    }
    return nullptr;
}

/// Finds the parent of a new object of the class `child` from the call's arguments. Returns null if none leads to it.
Control* findParent(lua_State* state, World& world, int count, const Class& child) {
    const bool hasOwnerClass = child.ownedBy != child.id;
    for (int index = 1; index <= count; ++index) {
        const Resolved argument = resolve(state, index);
        if (!argument.control) continue;
        // A loan from a callback or from the host cannot be a parent, because ending the loan would not close its
        // children.
        if (!argument.control->memoryOwner().type && argument.control != world.statics) return nullptr;
        if (!hasOwnerClass) return &argument.control->memoryOwner();
        if (argument.as(child.ownedBy)) return argument.isMovable() ? nullptr : argument.control;
        for (Control* relative = argument.control; relative; relative = relative->parent) {
            if (relative->parent && isA(*relative->type, child.id)) return relative->parent;
            if (relative->type && isA(*relative->type, child.ownedBy)) return relative;
        }
    }
    return hasOwnerClass ? nullptr : world.statics;
}

/// The children of other classes that the new child depends on, such as the bodies of a joint. They are the arguments
/// after the first, or objects that those retain.
std::vector<Control*> findSources(lua_State* state, int count, const Class& child) {
    std::vector<Control*> sources;
    const auto consider = [&](Control* control) {
        if (control && control->parent && !isA(*control->type, child.id)) sources.push_back(control);
    };
    for (int index = 2; index <= count; ++index) {
        Control* argument = resolve(state, index).control;
        consider(argument);
        if (!argument || argument->parent) continue;
        for (const auto& [key, link] : argument->links)
            consider(link.role == Link::Role::Retains ? link.target : nullptr);
    }
    return sources;
}

std::string addLink(Control& holder, Control& target, Link::Role role) {
    std::string key = "family" + slotFor(&target);
    holder.setLink(key, {&target, target.object, target.type ? target.type->size : 0, false, false, nullptr, role});
    return key;
}

/// Chains `first` and all its descendants through `Control::next`, in a new traversal.
void listDependents(Control& first) noexcept {
    const std::uint64_t traversal = first.lastTraversal = ++first.world->traversal;
    Control* last = &first;
    first.next = nullptr;
    for (Control* control = &first; control; control = control->next) {
        for (const StoredLink* link = control->incoming.first(); link; link = control->incoming.after(*link)) {
            Control& holder = *link->holder;
            if (link->role != Link::Role::BelongsTo || !holder.parent) continue;
            if (std::exchange(holder.lastTraversal, traversal) == traversal) continue;
            holder.next = nullptr;
            last = last->next = &holder;
        }
    }
}

}  // namespace

bool pushChild(lua_State* state, int count, TypeId id, void* object, bool readOnly) {
    World& world = World::of(state);
    const Class& type = world.classOf(id);
    const Class* childClass = childClassOf(world, type);
    Control* parent = childClass ? findParent(state, world, count, *childClass) : nullptr;
    if (!parent) return false;

    const Use use(parent);
    const std::uint64_t generation = parent->memoryOwner().generation;
    Handle& owner = pushEmptyOwner(state, world, id);
    if ((parent->flags & Control::Closed) != 0 || parent->memoryOwner().generation != generation) {
        fail("a finalizer has changed the owner of the result");
    }
    if (Control* known = world.findObject(object)) {
        makeReference(state, id, readOnly, {{object, known}});
        return true;
    }
    Control& child = *Control::create(world, &type, object, nullptr);
    openOwner(owner, object, child);
    child.flags |= Control::Child | (readOnly ? Control::Const : 0U);
    std::string parentKey;
    std::string childKey;
    try {
        for (Control* source : findSources(state, count, *childClass)) addLink(child, *source, Link::Role::BelongsTo);
        parentKey = addLink(child, *parent, Link::Role::BelongsTo);
        childKey = addLink(*parent, child, Link::Role::Owns);
    } catch (...) {
        child.destroyObject();
        throw;
    }
    child.parent = parent;

    anchorLink(state, child, parentKey, *parent);
    anchorLink(state, *parent, childKey, child);
    makeReference(state, id, readOnly, {{object, &child}});
    return true;
}

bool isRetainedFromOutside(Control& control, bool childrenOnly) noexcept {
    listDependents(control);
    for (Control* doomed = childrenOnly ? control.next : &control; doomed; doomed = doomed->next) {
        for (const StoredLink* link = doomed->incoming.first(); link; link = doomed->incoming.after(*link)) {
            // A library keeps the pointers among the parts of one object valid itself.
            if (link->role == Link::Role::Retains && &link->holder->memoryOwner() != &doomed->memoryOwner())
                return true;
        }
    }
    return false;
}

void closeDestroyed(lua_State* state, Control& control, bool childrenOnly) noexcept {
    listDependents(control);
    Control* next = childrenOnly ? control.next : &control;
    for (Control* child = next; child; child = child->next) {
        ++child->uses;
        child->parent = nullptr;
        child->destroyObject();
    }
    while (Control* child = next) {
        next = child->next;
        try {
            reserveStack(state, LUA_MINSTACK);
            while (const StoredLink* link = child->incoming.first()) {
                removeLink(state, *link->holder, std::string(link->key));
            }
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the block then goes with its holders
        }
        child->dropLinks();
        child->release();
    }
}

}  // namespace lua_glue::detail
