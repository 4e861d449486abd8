#include "calls/Guard.hpp"
#include "objects/Children.hpp"

namespace lua_glue {

using detail::Control;

namespace {

/// Whether the call's `first` argument has the class of the child's parent but is another object, as when a body is
/// destroyed through the wrong world.
bool hasOtherOwner(Control& child, const detail::Resolved& first) noexcept {
    const Control& parent = *child.parent;
    if (!parent.type || !first.control || !first.as(parent.type->id) || first.control == &parent) return false;
    // In a tree whose nodes have one class, any node of the same tree may destroy another.
    return !first.as(child.type->id) || &first.control->memoryOwner() != &child.memoryOwner();
}

}  // namespace

Destruction::Destruction(Call& call, int argument, Of extent) : state_(call.state()), extent_(extent) {
    detail::Guard& guard = *detail::Guard::current();
    const detail::Resolved value = detail::resolve(state_, argument);
    const void* object = call.slot(argument).pointer;
    if (!object) return;
    if (!value.control) fail("argument %d is destroyed, so it cannot be a conversion", argument);

    const bool childrenOnly = extent == Of::AllThatItOwns;
    Control* doomed = childrenOnly ? value.control : guard.world().findObject(object);
    const bool isLoan = (value.control->flags & Control::CallbackLoans) != 0;
    if (!childrenOnly && (doomed ? !doomed->parent : !isLoan && !value.isMovable())) {
        value.reject("is the script's own, or static, so native code cannot destroy it");
    }
    if (!childrenOnly && doomed && doomed->busy > 1) value.reject("is in use by a call that has not returned");

    if (!childrenOnly && doomed && hasOtherOwner(*doomed, detail::resolve(state_, 1)))
        value.reject("belongs to another object");

    Control& memoryOwner = (doomed ? doomed : value.control)->memoryOwner();
    guard.markMutated(memoryOwner);
    if (doomed) guard.markMutated(*doomed);
    const auto isUnused = [&](const Control&) {
        return memoryOwner.pins == 0 && !(doomed && isRetainedFromOutside(*doomed, childrenOnly));
    };
    if (!detail::collectUntil(state_, memoryOwner, isUnused)) {
        value.reject("is used by another object, or its owner is; close that object or give it something else first");
    }
    memoryOwner.nextGeneration(nullptr);
    if (isLoan) ++value.control->loanGeneration;
    doomed_ = doomed;
}

Destruction::~Destruction() {
    if (doomed_) detail::closeDestroyed(state_, *doomed_, extent_ == Of::AllThatItOwns);
}

}  // namespace lua_glue
