#include "objects/Busy.hpp"

#include "objects/Handles.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace lua_glue::detail {
namespace {

/// Room for the objects of most calls. Only storage of this size is reused.
constexpr std::size_t usualHeldCount = 8;

}  // namespace

void OpenHandles::release(Handle& handle, bool isReference) noexcept {
    if (!isReference) {
        if (--handle.calls == 0 && handle.isClosing) close(handle);
        return;
    }
    auto& reference = static_cast<Reference&>(handle);
    Lease* lease = reference.lease;
    if (--reference.calls == 0 && reference.isClosing) closeReference(reference);
    if (lease && --lease->calls == 0 && lease->isClosing) close(*lease);
}

BusyScope*& BusyScope::innermost() noexcept {
    thread_local BusyScope* scope = nullptr;
    return scope;
}

BusyScope::BusyScope(lua_State* state, int count) : world_(World::of(state)), held_(std::move(world_.spareHeld)) {
    ++world_.traversal;
    try {
        for (int index = 1; index <= count; ++index) {
            const Resolved argument = resolve(state, index);
            if (!argument.control) continue;
            open_.add(*static_cast<Handle*>(argument.memory), argument.reference() != nullptr);
            hold(argument.control);
        }
    } catch (...) {
        releaseAll();
        throw;
    }
    argumentCount_ = held_.size();
    if (std::any_of(held_.begin(), held_.end(), [](const Control* control) { return !control->links.empty(); })) {
        deferLinks();
    } else {
        followedCount_ = held_.size();
    }
}

void BusyScope::add(Control* control) {
    ++world_.traversal;
    hold(control);
    if (control && !control->links.empty()) deferLinks();
}

LUAGLUE_INLINE void BusyScope::hold(Control* control) {
    if (!control || control == world_.statics || control->lastTraversal == world_.traversal) return;
    if (LUAGLUE_RARELY(held_.capacity() == 0)) held_.reserve(usualHeldCount);
    held_.push_back(control);
    control->lastTraversal = world_.traversal;
    ++control->uses;
    ++control->calls;
    if (allowsChanges_) return;
    ++control->busy;
    ++busyCount_;
}

void BusyScope::deferLinks() noexcept {
    if (inPending.isListed()) return;
    world_.pendingScopes.add(*this);
    while (Control* control = world_.fastPathTargets.first()) {
        world_.fastPathTargets.remove(*control);
        control->flags |= Control::MayBeBusy;
    }
}

bool BusyScope::followOwnLinks() noexcept {
    ++world_.traversal;
    for (Control* control : held_) control->lastTraversal = world_.traversal;
    try {
        for (; followedCount_ < held_.size(); ++followedCount_) {
            for (const auto& [key, link] : held_[followedCount_]->links) hold(link.target);
        }
    } catch (const std::bad_alloc&) {
        return false;
    }
    world_.pendingScopes.remove(*this);
    return true;
}

bool BusyScope::followLinks(World& world) noexcept {
    while (BusyScope* scope = world.pendingScopes.first()) {
        if (!scope->followOwnLinks()) return false;
    }
    return true;
}

void BusyScope::allowFastPath(Control& control) noexcept {
    World& world = *control.world;
    if ((control.flags & Control::MayBeBusy) == 0 || world.pendingScopes.first()) return;
    control.flags &= ~Control::MayBeBusy;
    if (control.holders != 0 && !control.inFastPathTargets.isListed()) world.fastPathTargets.add(control);
}

void BusyScope::beforeRelinking(Control& holder, Control* dropped) noexcept {
    if (holder.busy == 0 && holder.holders == 0) return;
    World& world = *holder.world;
    BusyScope* scope = world.pendingScopes.first();
    bool isKept = true;
    // A call that relinks its own argument only needs to hold the old target, which avoids following all other links.
    if (scope && holder.busy == 1 &&
        std::find(scope->held_.begin(), scope->held_.end(), &holder) != scope->held_.end()) {
        try {
            scope->add(dropped);
        } catch (const std::bad_alloc&) {
            isKept = false;
        }
        scope = world.pendingScopes.after(*scope);
    }
    while (scope) isKept = std::exchange(scope, world.pendingScopes.after(*scope))->followOwnLinks() && isKept;
    // Out of memory: keep the target until the state closes, so nothing dangles.
    if (!isKept && dropped) ++dropped->uses;
}

void BusyScope::unmarkLinked() noexcept {
    if (inPending.isListed() && !followOwnLinks()) return;
    while (busyCount_ > argumentCount_) --held_[--busyCount_]->busy;
}

void BusyScope::allowChanges() noexcept {
    if (inPending.isListed() && !followOwnLinks()) return;
    allowsChanges_ = true;
    while (busyCount_ != 0) --held_[--busyCount_]->busy;
}

void BusyScope::endReferences() const noexcept {
    for (Control* control : std::span(held_).first(changedCount_)) {
        if (control->mutatingCall == this) control->nextGeneration(nullptr);
    }
}

void BusyScope::markMutated(Control& control) {
    if (control.mutatingCall || &control == world_.statics) return;
    if (std::find(held_.begin(), held_.end(), &control) == held_.end()) add(&control);
    changedCount_ = held_.size();
    control.mutatingCall = this;
}

void BusyScope::releaseAll() noexcept {
    world_.pendingScopes.remove(*this);
    open_.releaseAll();
    while (busyCount_ != 0) --held_[--busyCount_]->busy;
    if (held_.capacity() == 0) return;
    std::vector<Control*> released = std::move(held_);
    for (Control* control : released) {
        if (control->mutatingCall == this) {
            control->mutatingCall = nullptr;
            if (allowsChanges_) control->nextGeneration(nullptr);
        }
        --control->calls;
        control->release();
    }
    released.clear();
    if (released.capacity() == usualHeldCount) world_.spareHeld = std::move(released);
}

}  // namespace lua_glue::detail
