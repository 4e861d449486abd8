#include "objects/Dangling.hpp"

#include <utility>

namespace lua_glue::detail {
namespace {

bool showsStoredPointer(const StoredLink& link) noexcept {
    return link.role == Link::Role::Retains && link.holder->type && !link.isPrecaution;
}

/// Calls `visit(block, enqueue)` once for `first`, and once for each block that a visit passes to `enqueue`.
template <class Visit>
void visitBlocks(Control& first, Visit visit) noexcept {
    Control* last = &first;
    const auto enqueue = [&](Control& control) {
        if (!control.nextMarked && &control != last) last = last->nextMarked = &control;
    };
    for (Control* control = &first; control; control = control->nextMarked) visit(*control, enqueue);
    for (Control* control = &first; control;) control = std::exchange(control->nextMarked, nullptr);
}

}  // namespace

void markDanglingLinks(Control& loan, const Class& type) noexcept {
    visitBlocks(loan, [&](Control& target, const auto& enqueue) {
        for (StoredLink* link = target.incoming.first(); link; link = target.incoming.after(*link)) {
            if (!showsStoredPointer(*link)) continue;
            if (&target == &loan && !link->revokedAs) link->revokedAs = &type;
            link->holder->flags |= Control::MayDangle;
            enqueue(*link->holder);
        }
    });
}

void trustPointersAreCleared(Control& loan) noexcept {
    for (StoredLink* link = loan.incoming.first(); link; link = loan.incoming.after(*link)) link->isPrecaution = true;
}

void restoreDanglingLinks(Control& loan, const Class& type) noexcept {
    for (StoredLink* link = loan.incoming.first(); link; link = loan.incoming.after(*link)) {
        if (link->revokedAs == &type) link->revokedAs = nullptr;
    }
}

bool isDangling(Control& holder) noexcept {
    bool isFound = false;
    visitBlocks(holder, [&](Control& control, const auto& enqueue) {
        for (const auto& [key, link] : control.links) {
            isFound = isFound || link.revokedAs;
            const bool mayLeadToOne = link.target && (link.target->flags & Control::MayDangle) != 0;
            if (mayLeadToOne && showsStoredPointer(link)) enqueue(*link.target);
        }
    });
    if (!isFound) holder.flags &= ~Control::MayDangle;
    return isFound;
}

}  // namespace lua_glue::detail
