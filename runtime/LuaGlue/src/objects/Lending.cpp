#include "objects/Lending.hpp"

#include <LuaGlue/Finalizers.hpp>

#include "objects/Links.hpp"
#include "objects/References.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace lua_glue::detail {

struct LentObjects {
    struct Entry {
        Control* control = nullptr;  ///< The entry holds one use.
        std::size_t size = 0;
        bool isOnLoan = false;
        bool isFromHost = false;  ///< The host has pushed it itself, so it does not end with its source.
        std::shared_ptr<void> fields;
        Entry* nextToEnd = nullptr;
    };

    std::map<std::uintptr_t, Entry> byAddress;
    std::unordered_map<const Control*, Entry*> byControl;
    std::size_t widest = 0;

    [[nodiscard]] Entry* entryOf(const Control& control) const noexcept {
        const auto found = byControl.find(&control);
        return found == byControl.end() ? nullptr : found->second;
    }
};

namespace {

using LentEntry = LentObjects::Entry;

// The links that last only as long as Lua has a handle. Either source may be the one that owns the object.
constexpr std::string_view firstSourceSlot = "loan: first source";
constexpr std::string_view lastSourceSlot = "loan: last source";
constexpr std::string_view attachedOwnerSlot = "loan: owner";

constexpr std::uint32_t revokedFlags = Control::Closed | Control::Revoked;

/// May destroy objects.
void dropLoanLinks(Control& control) noexcept {
    if (control.links.empty()) return;
    for (const std::string_view slot : {firstSourceSlot, lastSourceSlot, attachedOwnerSlot}) control.dropLink(slot);
}

/// Runs after each collection, as the finalizer of a table that it arms again. Nothing else erases entries.
int sweepLoans(lua_State* state) {
    const World* world = World::find(state);
    if (!world || !world->lent) return 0;
    lua_getmetatable(state, 1);
    lua_setmetatable(state, 1);
    LentObjects& lent = *world->lent;
    for (auto place = lent.byAddress.begin(); place != lent.byAddress.end();) {
        LentEntry& entry = place->second;
        Control& control = *entry.control;
        if (control.uses == 1) {
            entry.isOnLoan = entry.isOnLoan && entry.fields;
            dropLoanLinks(control);
        }
        if (control.uses != 1 || !control.links.empty() || (control.flags & Control::RunsLua) != 0 || entry.fields) {
            ++place;
            continue;
        }
        lent.byControl.erase(&control);
        place = lent.byAddress.erase(place);
        control.release();
    }
    return 0;
}

LentEntry& entryFor(World& world, const void* object) {
    LentObjects& lent = *world.lent;
    const auto [place, isNew] = lent.byAddress.try_emplace(numberOf(object));
    LentEntry& entry = place->second;
    if (!isNew) return entry;
    try {
        entry.control = Control::create(world, nullptr, nullptr, nullptr);
        lent.byControl.emplace(entry.control, &entry);
    } catch (...) {
        if (entry.control) entry.control->release();
        lent.byAddress.erase(place);
        throw;
    }
    return entry;
}

void endLoan(const LentObjects& lent, LentEntry& first) noexcept {
    LentEntry* pending = nullptr;
    const auto add = [&](LentEntry& entry) {
        if (std::exchange(entry.isOnLoan, false)) entry.nextToEnd = std::exchange(pending, &entry);
    };
    for (add(first); pending;) {
        LentEntry& entry = *std::exchange(pending, pending->nextToEnd);
        ++entry.control->loan;
        entry.control->flags |= revokedFlags;
        entry.fields.reset();
        const auto& incoming = entry.control->incoming;
        for (const StoredLink* link = incoming.first(); link; link = incoming.after(*link)) {
            LentEntry* part = link->key == firstSourceSlot ? lent.entryOf(*link->holder) : nullptr;
            if (part && !part->isFromHost) add(*part);
        }
    }
}

}  // namespace

void prepareLending(lua_State* state, World& world) {
    if (world.lent) return;
    lua_newtable(state);
    setFinalizer(state, sweepLoans);
    world.lent = std::make_shared<LentObjects>();
    lua_pop(state, 1);
}

bool pushLent(lua_State* state, World& world, const Class& type, void* object, bool readOnly, int source) {
    const Resolved origin = source != 0 ? resolve(state, source) : Resolved{};
    Control* owner = world.findObject(object);
    if (!owner && origin.control && (origin.control->flags & Control::Scoped) != 0) owner = origin.control;
    if (owner) {
        lua_pushnil(state);
        makeReference(state, type.id, readOnly, {{object, owner}});
        return false;
    }

    LentEntry& entry = entryFor(world, object);
    Control& control = *entry.control;
    const Use use(&control);
    const Use originUse(origin.control);
    const bool isFirst = !std::exchange(entry.isOnLoan, true);
    if ((control.flags & Control::Revoked) != 0) {
        control.flags &= ~revokedFlags;
        ++control.loan;  // A getter may have made a reference meanwhile.
    }
    entry.isFromHost = source == 0 || (entry.isFromHost && !isFirst);
    entry.size = isFirst ? type.size : std::max(entry.size, type.size);
    world.lent->widest = std::max(world.lent->widest, type.size);
    if (isFirst) dropLoanLinks(control);

    // Later sources that are loans themselves are left out, so that loans never keep each other in a circle.
    const bool keepsSource = origin.control && origin.control != world.statics && (isFirst || origin.control->type);
    if (keepsSource) {
        const Reference* reference = origin.reference();
        const bool pins = reference && (reference->isVolatile || reference->locate);
        control.setLink(isFirst ? firstSourceSlot : lastSourceSlot, {.target = origin.control, .pins = pins});
    }
    lua_pushnil(state);
    makeReference(state, type.id, readOnly, {{object, &control}});
    if (!keepsSource || !isFirst) return true;
    lua_pushvalue(state, -1);
    lua_pushvalue(state, source);
    keepWhileReachable(state);
    return true;
}

bool renewLoan(Reference& reference) {
    if (reference.lease->control != reference.control || reference.control == &closedControl || reference.isClosing)
        return false;
    const Control& control = controlOf(reference);
    return reference.loan == control.loan && !reference.isOverwritten && !control.world->findObject(reference.address);
}

Control* findLent(const World& world, const void* address) noexcept {
    if (!world.lent) return nullptr;
    const auto found = world.lent->byAddress.find(numberOf(address));
    return found != world.lent->byAddress.end() && found->second.isOnLoan ? found->second.control : nullptr;
}

void revoke(LentObjects& lent, const void* start, std::size_t size) noexcept {
    const std::uintptr_t first = numberOf(start);
    auto place = lent.byAddress.lower_bound(first - std::min<std::uintptr_t>(first, lent.widest));
    for (; place != lent.byAddress.end() && place->first < first + size; ++place) {
        if (place->first + place->second.size > first) endLoan(lent, place->second);
    }
}

void endLoanAt(LentObjects& lent, const void* address) noexcept {
    const auto found = lent.byAddress.find(numberOf(address));
    if (found != lent.byAddress.end()) endLoan(lent, found->second);
}

void revokeAll(LentObjects& lent) noexcept {
    // What has an owner attached is shared with Lua, and not the host's to take back.
    for (auto& [address, entry] : lent.byAddress) {
        if (!attachedOwner(*entry.control)) endLoan(lent, entry);
    }
}

void attachOwner(Control& control, std::shared_ptr<void> owner) {
    // Other blocks stand for many objects, or are not swept, so each of their owners needs a slot.
    const bool isLent = fieldsOfLent(control) != nullptr;
    const std::string slot = isLent ? std::string(attachedOwnerSlot) : slotFor(owner.get());
    control.setLink(slot, {.data = std::move(owner)});
}

std::shared_ptr<void> attachedOwner(const Control& control) noexcept {
    const auto found = control.links.find(attachedOwnerSlot);
    return found == control.links.end() ? nullptr : std::const_pointer_cast<void>(found->second.data);
}

std::shared_ptr<void>* fieldsOfLent(const Control& control) noexcept {
    LentEntry* entry = control.world->lent ? control.world->lent->entryOf(control) : nullptr;
    return entry ? &entry->fields : nullptr;
}

bool& HostPush::isActive() noexcept {
    thread_local bool active = false;
    return active;
}

}  // namespace lua_glue::detail
