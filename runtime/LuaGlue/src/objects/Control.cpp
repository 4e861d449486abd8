#include "objects/Control.hpp"

#include "objects/World.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace lua_glue::detail {
namespace {

void unlist(Control& control) noexcept {
    (control.previous ? control.previous->next : control.world->controls) = control.next;
    if (control.next) control.next->previous = control.previous;
}

void letGo(const Control& holder, const Link& link) noexcept {
    if (!link.target) return;
    --link.target->holders;
    if (link.pins) --link.target->pins;
    if (link.lends && link.target->borrower == &holder) {
        link.target->borrower = nullptr;
        link.target->flags &= ~Control::Lent;
    }
    link.target->release();
}

void destroyObject(Control& control) noexcept {
    control.flags |= Control::Closed;
    control.notes.clear();
    control.world->nativeBytes -= std::exchange(control.bytes, 0);
    void* object = std::exchange(control.object, nullptr);
    if (control.type && control.type->tracked) control.world->tracked.erase(object);
    if (control.destroy && object) control.destroy(object);
    control.shared.reset();
}

void dropLinks(Control& control) noexcept {
    for (const auto& [key, link] : std::exchange(control.links, {})) letGo(control, link);
}

/// Every block, before those that it links to. A cycle is broken at a block whose memory nothing points into, if it has
/// one.
std::vector<Control*> usersFirst(World& world) {
    std::vector<Control*> starts;
    for (Control* control = world.controls; control; control = control->next) starts.push_back(control);
    std::reverse(starts.begin(), starts.end());
    std::stable_partition(starts.begin(), starts.end(), [](const Control* control) { return control->pins == 0; });

    const std::uint64_t walk = ++world.walks;
    std::vector<Control*> finished;
    std::vector<std::pair<Control*, decltype(Control::links)::iterator>> path;
    const auto enter = [&](Control* control) {
        if (control && std::exchange(control->visit, walk) != walk) path.emplace_back(control, control->links.begin());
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

}  // namespace

Control closedControl = [] {
    Control control;
    control.flags = Control::Closed;
    return control;
}();

Control* Control::create(World& world, const Class* type, void* object, void (*destroy)(void*)) {
    auto control = std::make_unique<Control>();
    if (type && type->tracked) world.tracked[object] = control.get();
    control->world = &world;
    control->type = type;
    control->object = object;
    control->destroy = destroy;
    control->uses = 1;
    control->next = std::exchange(world.controls, control.get());
    if (control->next) control->next->previous = control.get();
    control->measure();
    return control.release();
}

// A queue, not recursion: a script can make a chain of links as long as it likes.
void Control::release() noexcept {
    if (--uses != 0) return;
    World& home = *world;
    unlist(*this);
    next = std::exchange(home.dying, this);
    destroyDying(home);
}

void destroyDying(World& home) noexcept {
    if (std::exchange(home.destroying, true)) return;
    while (Control* control = home.dying) {
        home.dying = control->next;
        destroyObject(*control);
        dropLinks(*control);
        delete control;
    }
    home.destroying = false;
}

void Control::setLink(std::string_view key, const Link& link) {
    if (link.target == this) return dropLink(key);
    // Counted first: if the map cannot grow, the target stays until the state closes and nothing dangles.
    if (link.target) {
        ++link.target->uses;
        ++link.target->holders;
        link.target->pins += link.pins ? 1 : 0;
        link.target->flags |= link.pins ? Volatile : 0U;
        if ((link.target->flags & Reentrant) != 0) markReentrant();
    }
    auto place = links.find(key);
    if (place == links.end()) place = links.emplace(key, Link{}).first;
    const Link previousLink = std::exchange(place->second, link);
    letGo(*this, previousLink);
    if (link.target && link.lends) {
        link.target->borrower = this;
        link.target->flags |= Lent;
    }
    if (link.data || previousLink.data) measure();
}

void Control::dropLink(std::string_view key) noexcept {
    const auto place = links.find(key);
    if (place == links.end()) return;
    const Link link = std::move(place->second);
    links.erase(place);
    letGo(*this, link);
    if (link.data) measure();
}

bool Control::linksTo(const Control& target) const noexcept {
    return std::any_of(links.begin(), links.end(), [&](const auto& entry) { return entry.second.target == &target; });
}

void Control::markReentrant() noexcept {
    bool spreads = (flags & Reentrant) == 0 && holders != 0;
    flags |= Reentrant;
    const auto leadsToLua = [](const auto& entry) {
        return entry.second.target && (entry.second.target->flags & Reentrant) != 0;
    };
    while (std::exchange(spreads, false)) {
        for (Control* user = world->controls; user; user = user->next) {
            if ((user->flags & Reentrant) != 0 || std::none_of(user->links.begin(), user->links.end(), leadsToLua)) {
                continue;
            }
            user->flags |= Reentrant;
            spreads = spreads || user->holders != 0;
        }
    }
}

void Control::measure() noexcept {
    if (!type || !object) return;
    std::size_t now = sizeof(Control) + type->size + (type->nativeSize ? type->nativeSize(object) : 0);
    for (const auto& [key, link] : links) now += link.data ? link.size : 0;
    world->nativeBytes += now - std::exchange(bytes, now);
}

void destroyAll(World& world) noexcept {
    world.destroying = false;
    destroyDying(world);
    const std::vector<Control*> order = usersFirst(world);
    // No handle or call will drop its use any more, so these are all that count.
    for (Control* control : order) control->uses = 1 + control->holders;
    for (Control* control : order) destroyObject(*control);
    for (Control* control : order) dropLinks(*control);
    for (Control* control : order) delete control;
    world.controls = nullptr;
}

}  // namespace lua_glue::detail
