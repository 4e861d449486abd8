#include "calls/Guard.hpp"
#include "objects/Children.hpp"

namespace lua_glue {

using detail::Control;

namespace {

/// Whether the first argument of a call is of the class of the child's parent, but is not that parent.
bool hasOtherOwner(Control& child, const detail::Resolved& first) noexcept {
    const Control& parent = *child.parent;
    if (!parent.type || !first.control || !first.as(parent.type->id) || first.control == &parent) return false;
    // In a tree of one class, any node may stand for the whole.
    return !first.as(child.type->id) || &first.control->manager() != &child.manager();
}

}  // namespace

Destruction::Destruction(Call& call, int argument, Of extent) : state_(call.state()), extent_(extent) {
    detail::Guard& guard = *detail::Guard::current();
    const detail::Resolved value = detail::resolve(state_, argument);
    const void* object = call.slot(argument).pointer;
    if (!object) return;
    if (!value.control) fail("argument %d is destroyed, so it cannot be a conversion", argument);

    const bool isSpared = extent == Of::AllThatItOwns;
    Control* doomed = isSpared ? value.control : guard.world().findObject(object);
    const bool isLoan = (value.control->flags & Control::Scoped) != 0;
    if (!isSpared && (doomed ? !doomed->parent : !isLoan && !value.isMovable())) {
        value.reject("is the script's own, or static, so native code cannot destroy it");
    }
    if (!isSpared && doomed && doomed->busy > 1) value.reject("is in use by a call that has not returned");

    if (!isSpared && doomed && hasOtherOwner(*doomed, detail::resolve(state_, 1)))
        value.reject("belongs to another object");

    Control& manager = (doomed ? doomed : value.control)->manager();
    guard.changes(manager);
    if (doomed) guard.changes(*doomed);
    const auto isUnused = [&](const Control&) {
        return manager.pins == 0 && !(doomed && isPointedAt(*doomed, isSpared));
    };
    if (!detail::collectUntil(state_, manager, isUnused)) {
        value.reject("is used by another object, or its owner is; close that object or give it something else first");
    }
    manager.nextGeneration(nullptr);
    if (isLoan) ++value.control->loan;
    doomed_ = doomed;
}

Destruction::~Destruction() {
    if (doomed_) detail::endChildren(state_, *doomed_, extent_ == Of::AllThatItOwns);
}

}  // namespace lua_glue
