#include "objects/Control.hpp"

#include "objects/Busy.hpp"
#include "objects/World.hpp"

#include <algorithm>
#include <utility>

namespace lua_glue::detail {
namespace {

/// Whether the link belongs in `linksByAddress`.
bool isSearchable(const Link& link) noexcept { return !link.data && link.size != 0; }

void addToIndex(const StoredLink& stored) {
    if (!isSearchable(stored)) return;
    stored.holder->widestLink = std::max(stored.holder->widestLink, stored.size);
    stored.holder->linksByAddress.emplace(numberOf(stored.address), &stored);
}

/// Removes `stored` from all lists and counts, and returns its link. The caller must still release the link's use.
Link detach(StoredLink& stored) noexcept {
    Control& holder = *stored.holder;
    if (isSearchable(stored) && !holder.linksByAddress.empty()) {
        auto [entry, end] = holder.linksByAddress.equal_range(numberOf(stored.address));
        while (entry != end && entry->second != &stored) ++entry;
        if (entry != end) holder.linksByAddress.erase(entry);
    }
    if (stored.data) holder.dataBytes -= stored.size;
    stored.revokedAs = nullptr;
    if (Control* target = stored.target) {
        target->incoming.remove(stored);
        --target->holders;
        if (stored.pins) --target->pins;
        if (Control* pinned = std::exchange(stored.pinned, nullptr)) --pinned->pins;
        if (stored.lends && target->borrower == &holder) {
            target->borrower = nullptr;
            target->flags &= ~Control::LentToThread;
        }
    }
    return std::exchange(static_cast<Link&>(stored), {});
}

/// The reverse of `detach`. The caller has already counted the link's use.
void attach(StoredLink& stored, const Link& link) noexcept {
    Control& holder = *stored.holder;
    static_cast<Link&>(stored) = link;
    if (Control* target = link.target) {
        target->incoming.add(stored);
        ++target->holders;
        target->pins += link.pins ? 1 : 0;
        target->flags |=
            Control::MayBeBusy | (link.pins ? Control::Volatile : 0U) | (link.lends ? Control::LentToThread : 0U);
        // Only cursors can be invalidated, so any other holder of a cursor pins the memory that the cursor points into.
        if (!target->sources.empty() && holder.sources.empty() && &holder.memoryOwner() != &target->memoryOwner()) {
            stored.pinned = &target->memoryOwner();
            ++stored.pinned->pins;
            stored.pinned->flags |= Control::Volatile;
        }
        BusyScope::allowFastPath(*target);
        if (link.lends) target->borrower = &holder;
        if ((target->flags & Control::RunsLua) != 0) holder.markRunsLua();
    }
    if (link.data) holder.dataBytes += link.size;
}

}  // namespace

Control closedControl(Control::Closed);

Control* Control::create(World& world, const Class* type, void* object, void (*destroy)(void*)) {
    auto* control = ::new (world.spareBlocks.take(sizeof(Control))) Control;
    control->world = &world;
    control->type = type;
    control->object = object;
    control->destroy = destroy;
    control->uses = 1;
    world.controls.add(*control);
    control->measure();
    return control;
}

void Control::release() noexcept {
    if (--uses == 0) return die();
    if (uses == holders && !links.empty()) world->mayHaveCycles = true;
}

// Destroys through a queue, because a script can build a chain of links that would overflow the stack in a recursion.
LUAGLUE_NOINLINE void Control::die() noexcept {
    World& home = *world;
    home.controls.remove(*this);
    home.fastPathTargets.remove(*this);
    home.forgetAddress(*this);
    next = std::exchange(home.dying, this);
    destroyDying(home);
}

void destroyDying(World& home) noexcept {
    if (std::exchange(home.defersDestruction, true)) return;
    while (Control* control = home.dying) {
        home.dying = control->next;
        control->destroyObject();
        control->dropLinks();
        control->~Control();
        home.spareBlocks.give(control);
    }
    home.defersDestruction = false;
}

void Control::destroyObject() noexcept {
    flags |= Closed;
    for (const Note& note : notes) {
        if (note.finish && (destroy || (shared && shared->object.use_count() == 1)))
            note.finish(const_cast<void*>(note.object));
    }
    notes.clear();
    sources.clear();
    world->nativeBytes -= std::exchange(bytes, 0);
    world->forgetAddress(*this);
    void* doomed = std::exchange(object, nullptr);
    if (destroy && doomed) destroy(doomed);
    shared.reset();
}

void Control::dropLinks() noexcept {
    if (links.empty()) return;
    linksByAddress.clear();
    for (auto& [key, stored] : std::exchange(links, {})) {
        if (const Link link = detach(stored); link.target) link.target->release();
    }
}

void Control::setLink(std::string_view key, const Link& link) {
    if (link.target == this) return dropLink(key);
    // The use is counted first. If the map cannot grow, the target then lives until the state closes, and nothing
    // dangles.
    if (link.target) ++link.target->uses;
    auto place = links.find(key);
    if (place == links.end()) {
        if (links.size() == 1 && linksByAddress.empty()) addToIndex(links.begin()->second);
        place = links.try_emplace(std::string(key)).first;
        place->second.holder = this;
        place->second.key = place->first;
    }
    StoredLink& stored = place->second;
    BusyScope::beforeRelinking(*this, stored.target);
    const Link previous = detach(stored);
    attach(stored, link);
    if (link.data || previous.data) measure();
    if (links.size() > 1) addToIndex(stored);
    if (previous.target) previous.target->release();
}

void Control::dropLink(std::string_view key) noexcept {
    const auto place = links.find(key);
    if (place == links.end()) return;
    BusyScope::beforeRelinking(*this, place->second.target);
    const Link link = detach(place->second);
    links.erase(place);
    if (link.data) measure();
    if (link.target) link.target->release();
}

bool Control::linksTo(const Control& target) const noexcept {
    const StoredLink* link = target.incoming.first();
    while (link && link->holder != this) link = target.incoming.after(*link);
    return link != nullptr;
}

const StoredLink* Control::linkAround(const void* address) const noexcept {
    if (links.size() == 1) {
        const StoredLink& link = links.begin()->second;
        return isSearchable(link) && isWithin(address, link.address, link.size) ? &link : nullptr;
    }
    for (auto entry = linksByAddress.upper_bound(numberOf(address)); entry != linksByAddress.begin();) {
        const StoredLink& link = *(--entry)->second;
        if (isWithin(address, link.address, link.size)) return &link;
        if (!isWithin(address, link.address, widestLink)) break;
    }
    return nullptr;
}

std::shared_ptr<void>& Control::noteOn(const void* part, const void* kind) {
    for (Note& note : notes) {
        if (note.kind == kind && note.object == part) return note.value;
    }
    notes.push_back({kind, part, nullptr});
    return notes.back().value;
}

void Control::markRunsLua() noexcept {
    if ((flags & RunsLua) != 0) return;
    flags |= RunsLua;
    for (Control* reached = this; reached;) {
        const Control& control = *std::exchange(reached, std::exchange(reached->nextMarked, nullptr));
        for (const StoredLink* link = control.incoming.first(); link; link = control.incoming.after(*link)) {
            Control& holder = *link->holder;
            if ((holder.flags & RunsLua) != 0) continue;
            holder.flags |= RunsLua;
            holder.nextMarked = std::exchange(reached, &holder);
        }
    }
}

void Control::measure() noexcept {
    if (!type || !object) return;
    countAtLeast(sizeof(Control) + type->size + (type->nativeSize ? type->nativeSize(object) : 0) + dataBytes);
}

// The count never decreases, because a container that shrinks keeps its capacity.
void Control::countAtLeast(std::size_t least) noexcept {
    if (least > bytes) world->nativeBytes += least - std::exchange(bytes, least);
}

}  // namespace lua_glue::detail
