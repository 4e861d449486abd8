#include "calls/RunningCallback.hpp"

#include "calls/BaseCall.hpp"

#include <algorithm>
#include <utility>

namespace lua_glue::detail {
namespace {

thread_local RunningCallback* innermostCallback = nullptr;

}  // namespace

RunningCallback* RunningCallback::current() noexcept { return innermostCallback; }

RunningCallback::RunningCallback(Guard* caller) noexcept
    : caller_(caller),
      outer_(std::exchange(innermostCallback, this)),
      outerScope_(std::exchange(BusyScope::innermost(), nullptr)) {}

RunningCallback::~RunningCallback() {
    innermostCallback = outer_;
    BusyScope::innermost() = outerScope_;
    if (callerAllowsChanges()) caller_->endReferences();
    for (const Argument& argument : arguments_) {
        Control& control = *argument.control;
        if (control.memoryOwner().mutatingCall) control.memoryOwner().nextGeneration(nullptr);
        if (!callerAllowsChanges()) --control.busy;
        --control.calls;
        control.release();
    }
    if (!loans_) return;
    // The block is kept for reuse, with its links, because the lent objects may still use what the script gave them.
    // Lending the same object again finds those links, and can replace them.
    ++loans_->loanGeneration;
    loans_->notes.clear();
    loans_->next = std::exchange(loans_->world->idleLoans, loans_);
}

void RunningCallback::hold(Control& control, const Class& type, void* object, bool readOnly) {
    arguments_.push_back({&control, &type, object, readOnly});
    ++control.uses;
    ++control.calls;
    if (!callerAllowsChanges()) ++control.busy;
}

bool RunningCallback::mayChange(const Resolved& value) const noexcept {
    if (!value.object || BusyScope::innermost()) return false;
    if (baseCall == method && method && value.as(receiver->id) == receiver->object) return true;
    return std::any_of(arguments_.begin(), arguments_.end(), [&](const Argument& given) {
        if (given.readOnly) return false;
        if (value.isMovable()) return value.control == given.control;
        const bool isPart =
            isWithin(value.object, given.object, given.type->size) && value.form->type->size <= given.type->size;
        return value.control == given.control && (isPart || value.as(given.type->id) == given.object);
    });
}

bool RunningCallback::endsReferencesInto(const Control& control) const noexcept {
    if (control.mutatingCall == caller_ && callerAllowsChanges()) return true;
    return std::any_of(arguments_.begin(), arguments_.end(),
                       [&](const Argument& given) { return &given.control->memoryOwner() == &control; });
}

void RunningCallback::pushLoan(lua_State* state, TypeId id, void* object, bool readOnly, Raising raising) {
    const bool isFirst = !loans_;
    if (isFirst) {
        World& world = World::of(state);
        loans_ = world.idleLoans ? std::exchange(world.idleLoans, world.idleLoans->next)
                                 : Control::create(world, nullptr, nullptr, nullptr);
        loans_->flags |= Control::CallbackLoans;
    }
    lua_pushnil(state);
    // The identity cache has only the loans of earlier callbacks.
    if (isFirst) return createReference(state, id, readOnly, {{object, loans_}}, raising);
    makeReference(state, id, readOnly, {{object, loans_}}, raising);
}

}  // namespace lua_glue::detail
