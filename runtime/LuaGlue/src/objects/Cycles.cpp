#include "objects/Cycles.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace lua_glue::detail {
namespace {

using Controls = std::vector<Control*>;

Controls oldestFirst(const World& world) {
    Controls all;
    for (Control* control = world.controls.first(); control; control = world.controls.after(*control)) {
        all.push_back(control);
    }
    std::reverse(all.begin(), all.end());
    return all;
}

/// Sorts topologically the blocks that are reachable from `starts` and that the current traversal has not visited.
/// Except within a cycle, a holder comes before its targets.
Controls usersFirst(World& world, const Controls& starts) {
    Controls finished;
    std::vector<std::pair<Control*, decltype(Control::links)::iterator>> path;
    const auto enter = [&](Control* control) {
        if (control && std::exchange(control->lastTraversal, world.traversal) != world.traversal) {
            path.emplace_back(control, control->links.begin());
        }
    };
    for (Control* start : starts) {
        enter(start);
        while (!path.empty()) {
            if (auto& [control, link] = path.back(); link != control->links.end()) {
                enter(link++->second.target);
            } else {
                finished.push_back(control);
                path.pop_back();
            }
        }
    }
    std::reverse(finished.begin(), finished.end());
    return finished;
}

/// Reorders the blocks so that, even within a cycle, a holder comes before the targets that it pins, and a parent
/// before its children. `order` must include every holder of its blocks.
Controls pinnersFirst(World& world, const Controls& order) {
    ++world.traversal;
    Controls finished;
    std::vector<std::pair<Control*, const StoredLink*>> path;
    const auto enter = [&](Control* control) {
        if (std::exchange(control->lastTraversal, world.traversal) != world.traversal)
            path.emplace_back(control, control->incoming.first());
    };
    for (Control* start : order) {
        enter(start);
        while (!path.empty()) {
            auto& [control, next] = path.back();
            if (!next) {
                finished.push_back(control);
                path.pop_back();
            } else if (const StoredLink* link = std::exchange(next, control->incoming.after(*next));
                       link->pins || link->role == Link::Role::Owns) {
                enter(link->holder);
            }
        }
    }
    return finished;
}

/// The blocks that are reachable only through links among themselves, in the order in which to destroy them.
Controls findGarbage(World& world) {
    const Controls all = oldestFirst(world);
    Controls roots;
    for (Control* control : all) {
        if (control->uses > control->holders) {
            roots.push_back(control);
        } else if (control->shared && control->shared->object.use_count() > 1) {
            roots.push_back(control);
            // Native code may drop its pointer without notice, so check again next time.
            world.mayHaveCycles = true;
        }
    }
    ++world.traversal;
    usersFirst(world, roots);  // Marks every live block as visited.
    return pinnersFirst(world, usersFirst(world, all));
}

/// Destroys the objects, and then drops their links. Each block gains a use first, so none is deleted meanwhile.
void destroyTogether(const Controls& order) noexcept {
    for (Control* control : order) {
        ++control->uses;
        control->flags |= Control::Closed;
    }
    for (Control* control : order) control->destroyObject();
    for (Control* control : order) control->dropLinks();
}

}  // namespace

void collectCycles(World& world) noexcept {
    if (world.defersDestruction) return;
    destroyDying(world);
    if (!std::exchange(world.mayHaveCycles, false)) return;
    try {
        const Controls garbage = findGarbage(world);
        world.defersDestruction = true;
        destroyTogether(garbage);
        for (Control* control : garbage) control->release();
        world.defersDestruction = false;
        destroyDying(world);
    } catch (const std::bad_alloc&) {
        world.mayHaveCycles = true;
    }
}

void destroyAll(World& world) noexcept {
    world.defersDestruction = false;
    destroyDying(world);
    ++world.traversal;
    const Controls order = pinnersFirst(world, usersFirst(world, oldestFirst(world)));
    destroyTogether(order);
    for (Control* control : order) delete control;
}

}  // namespace lua_glue::detail
