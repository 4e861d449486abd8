#include "objects/HostLoans.hpp"

#include <LuaGlue/Finalizers.hpp>

#include "objects/Dangling.hpp"
#include "objects/Links.hpp"
#include "objects/References.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace lua_glue::detail {

struct HostLoans {
    struct Entry {
        Control* control = nullptr;   ///< The entry holds one use.
        const Class* type = nullptr;  ///< The class with which the latest loan began.
        std::size_t size = 0;
        bool isOnLoan = false;
        /// The host pushed this object directly, so the loan does not end with its source's.
        bool isFromHost = false;
        std::shared_ptr<void> fields;
        Entry* nextToEnd = nullptr;
    };

    std::map<std::uintptr_t, Entry> byAddress;
    std::unordered_map<const Control*, Entry*> byControl;
    std::size_t widest = 0;  ///< The largest entry's size, which bounds a search by address.

    [[nodiscard]] Entry* entryOf(const Control& control) const noexcept {
        const auto found = byControl.find(&control);
        return found == byControl.end() ? nullptr : found->second;
    }
};

namespace {

using LoanEntry = HostLoans::Entry;

// The slots of links that last only while Lua has a handle to the loan. A source is an object whose method returned the
// lent object; either the first or the latest may be its owner.
constexpr std::string_view firstSourceSlot = "loan: first source";
constexpr std::string_view lastSourceSlot = "loan: last source";
constexpr std::string_view attachedOwnerSlot = "loan: owner";

constexpr std::uint32_t revokedFlags = Control::Closed | Control::Revoked;

/// Drops the links in those three slots, which may destroy objects.
void dropLoanLinks(Control& control) noexcept {
    if (control.links.empty()) return;
    for (const std::string_view slot : {firstSourceSlot, lastSourceSlot, attachedOwnerSlot}) control.dropLink(slot);
}

/// Runs after each collection, and erases the entries that have no handle, link, callback or fields. Nothing else
/// erases entries.
int sweepLoans(lua_State* state) {
    const World* world = World::find(state);
    if (!world || !world->hostLoans) return 0;
    rearmFinalizer(state);
    HostLoans& loans = *world->hostLoans;
    for (auto place = loans.byAddress.begin(); place != loans.byAddress.end();) {
        LoanEntry& entry = place->second;
        Control& control = *entry.control;
        if (control.uses == 1) {
            entry.isOnLoan = entry.isOnLoan && entry.fields;
            dropLoanLinks(control);
        }
        if (control.uses != 1 || !control.links.empty() || (control.flags & Control::RunsLua) != 0 || entry.fields) {
            ++place;
            continue;
        }
        loans.byControl.erase(&control);
        place = loans.byAddress.erase(place);
        control.release();
    }
    return 0;
}

LoanEntry& entryFor(World& world, const void* object) {
    HostLoans& loans = *world.hostLoans;
    const auto [place, isNew] = loans.byAddress.try_emplace(numberOf(object));
    LoanEntry& entry = place->second;
    if (!isNew) return entry;
    try {
        entry.control = Control::create(world, nullptr, nullptr, nullptr);
        loans.byControl.emplace(entry.control, &entry);
    } catch (...) {
        if (entry.control) entry.control->release();
        loans.byAddress.erase(place);
        throw;
    }
    return entry;
}

/// Ends the loan `first`, and the loans that were obtained from it, directly or indirectly.
void endLoan(const HostLoans& loans, LoanEntry& first, bool arePointersCleared = false) noexcept {
    LoanEntry* pending = nullptr;
    const auto add = [&](LoanEntry& entry) {
        if (std::exchange(entry.isOnLoan, false)) entry.nextToEnd = std::exchange(pending, &entry);
    };
    for (add(first); pending;) {
        LoanEntry& entry = *std::exchange(pending, pending->nextToEnd);
        ++entry.control->loanGeneration;
        entry.control->flags |= revokedFlags;
        if (arePointersCleared) trustPointersAreCleared(*entry.control);
        markDanglingLinks(*entry.control, *entry.type);
        entry.fields.reset();
        const auto& incoming = entry.control->incoming;
        for (const StoredLink* link = incoming.first(); link; link = incoming.after(*link)) {
            LoanEntry* part = link->key == firstSourceSlot ? loans.entryOf(*link->holder) : nullptr;
            if (part && !part->isFromHost) add(*part);
        }
    }
}

}  // namespace

void prepareHostLoans(lua_State* state, World& world) {
    if (world.hostLoans) return;
    lua_newtable(state);
    setFinalizer(state, sweepLoans);
    world.hostLoans = std::make_shared<HostLoans>();
    lua_pop(state, 1);
}

bool pushHostLoan(lua_State* state, World& world, const Class& type, void* object, bool readOnly, int source) {
    const Resolved origin = source != 0 ? resolve(state, source) : Resolved{};
    Control* owner = world.findObject(object);
    if (!owner && origin.control && (origin.control->flags & Control::CallbackLoans) != 0) owner = origin.control;
    if (owner) {
        lua_pushnil(state);
        makeReference(state, type.id, readOnly, {{object, owner}});
        return false;
    }

    LoanEntry& entry = entryFor(world, object);
    Control& control = *entry.control;
    const Use use(&control);
    const Use originUse(origin.control);
    const bool isFirst = !std::exchange(entry.isOnLoan, true);
    if ((control.flags & Control::Revoked) != 0) {
        control.flags &= ~revokedFlags;
        ++control.loanGeneration;  // Invalidates any reference that a getter made while the loan was revoked.
        restoreDanglingLinks(control, type);
    }
    if (isFirst) entry.type = &type;
    entry.isFromHost = source == 0 || (entry.isFromHost && !isFirst);
    entry.size = isFirst ? type.size : std::max(entry.size, type.size);
    world.hostLoans->widest = std::max(world.hostLoans->widest, type.size);
    if (isFirst) dropLoanLinks(control);

    // A later source is not retained if it is a loan itself, so loans never form a cycle.
    const bool keepsSource = origin.control && origin.control != world.statics && (isFirst || origin.control->type);
    if (keepsSource) {
        const bool pins = origin.isMovable();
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

bool isLoanCurrent(Reference& reference) {
    if (reference.lease->control != reference.control || reference.control == &closedControl || reference.isClosing)
        return false;
    const Control& control = controlOf(reference);
    return reference.loanGeneration == control.loanGeneration && !reference.isOverwritten &&
           !control.world->findObject(reference.address);
}

Control* findHostLoan(const World& world, const void* address) noexcept {
    if (!world.hostLoans) return nullptr;
    const auto found = world.hostLoans->byAddress.find(numberOf(address));
    return found != world.hostLoans->byAddress.end() && found->second.isOnLoan ? found->second.control : nullptr;
}

void revoke(HostLoans& loans, const void* start, std::size_t size, bool arePointersCleared) noexcept {
    const std::uintptr_t first = numberOf(start);
    auto place = loans.byAddress.lower_bound(first - std::min<std::uintptr_t>(first, loans.widest));
    for (; place != loans.byAddress.end() && place->first < first + size; ++place) {
        if (place->first + place->second.size > first) endLoan(loans, place->second, arePointersCleared);
    }
}

void endLoanAt(HostLoans& loans, const void* address) noexcept {
    const auto found = loans.byAddress.find(numberOf(address));
    if (found != loans.byAddress.end()) endLoan(loans, found->second);
}

void revokeAll(HostLoans& loans) noexcept {
    // An object with an attached owner is shared with Lua, so the host cannot revoke it.
    for (auto& [address, entry] : loans.byAddress) {
        if (!attachedOwner(*entry.control)) endLoan(loans, entry);
    }
}

void attachOwner(Control& control, std::shared_ptr<void> owner) {
    // A block that is not a host loan may represent many objects, or is never swept, so each owner gets its own slot.
    const bool isLent = fieldsOfHostLoan(control) != nullptr;
    const std::string slot = isLent ? std::string(attachedOwnerSlot) : slotFor(owner.get());
    control.setLink(slot, {.data = std::move(owner)});
}

std::shared_ptr<void> attachedOwner(const Control& control) noexcept {
    const auto found = control.links.find(attachedOwnerSlot);
    return found == control.links.end() ? nullptr : std::const_pointer_cast<void>(found->second.data);
}

std::shared_ptr<void>* fieldsOfHostLoan(const Control& control) noexcept {
    LoanEntry* entry = control.world->hostLoans ? control.world->hostLoans->entryOf(control) : nullptr;
    return entry ? &entry->fields : nullptr;
}

bool& HostPush::isActive() noexcept {
    thread_local bool active = false;
    return active;
}

}  // namespace lua_glue::detail
