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

/// The blocks that `starts` lead to and that the world's current walk has not visited, each before those that it links
/// to, except within a cycle.
Controls usersFirst(World& world, const Controls& starts) {
    Controls finished;
    std::vector<std::pair<Control*, decltype(Control::links)::iterator>> path;
    const auto enter = [&](Control* control) {
        if (control && std::exchange(control->visit, world.walks) != world.walks) {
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

/// Within a cycle, moves each block in front of those whose memory it points into, and a parent in front of its
/// children, whose links it uses. `order` has all holders of its blocks.
Controls pinnersFirst(World& world, const Controls& order) {
    ++world.walks;
    Controls finished;
    std::vector<std::pair<Control*, const StoredLink*>> path;
    const auto enter = [&](Control* control) {
        if (std::exchange(control->visit, world.walks) != world.walks)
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

/// The blocks that nothing leads to but links from each other, in the order to destroy them.
Controls findGarbage(World& world) {
    const Controls all = oldestFirst(world);
    Controls roots;
    for (Control* control : all) {
        if (control->uses > control->holders) {
            roots.push_back(control);
        } else if (control->shared && control->shared->object.use_count() > 1) {
            roots.push_back(control);
            world.mayHaveCycles = true;  // Native code gives no notice when it lets go.
        }
    }
    ++world.walks;
    usersFirst(world, roots);  // Visits all that is alive.
    return pinnersFirst(world, usersFirst(world, all));
}

/// Gives each block a use first, so that dropping the links deletes none of them.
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
    if (world.destroying) return;
    destroyDying(world);
    if (!std::exchange(world.mayHaveCycles, false)) return;
    try {
        const Controls garbage = findGarbage(world);
        world.destroying = true;
        destroyTogether(garbage);
        for (Control* control : garbage) control->release();
        world.destroying = false;
        destroyDying(world);
    } catch (const std::bad_alloc&) {
        world.mayHaveCycles = true;
    }
}

void destroyAll(World& world) noexcept {
    world.destroying = false;
    destroyDying(world);
    ++world.walks;
    const Controls order = pinnersFirst(world, usersFirst(world, oldestFirst(world)));
    destroyTogether(order);
    for (Control* control : order) delete control;
}

}  // namespace lua_glue::detail
