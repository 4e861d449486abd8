#include <LuaGlue/Dispatch.hpp>

#include "calls/Arguments.hpp"
#include "calls/BaseCall.hpp"
#include "calls/Guard.hpp"
#include "calls/Mismatch.hpp"
#include "calls/Shortlists.hpp"
#include "calls/SoleOverload.hpp"
#include "objects/Overwrites.hpp"

#include <new>
#include <utility>

namespace lua_glue {
namespace detail {
namespace {

/// Owns the temporaries that one call's arguments are converted to. Small ones live in an inline buffer.
class Temporaries {
public:
    Temporaries() = default;  // NOLINT(*-member-init): the arrays are written before they are read
    Temporaries(const Temporaries&) = delete;
    Temporaries& operator=(const Temporaries&) = delete;

    ~Temporaries() {
        while (count_ != 0) {
            const Entry& entry = entries_[--count_];
            if (entry.destruct) entry.destruct(entry.object);
            if (entry.heapAlignment != 0) ::operator delete(entry.object, std::align_val_t{entry.heapAlignment});
        }
    }

    void* make(lua_State* state, int index, const Conversion& conversion) {
        const bool fits = conversion.alignment <= step && conversion.size <= sizeof arena_ - used_;
        void* object = fits ? arena_ + used_ : ::operator new(conversion.size, std::align_val_t{conversion.alignment});
        if (fits) used_ += (conversion.size + step - 1) / step * step;
        Entry& entry = entries_[count_++];
        entry = {object, nullptr, fits ? 0 : conversion.alignment};
        conversion.construct(state, index, object);
        entry.destruct = conversion.destruct;
        return object;
    }

private:
    static constexpr std::size_t step = alignof(std::max_align_t);

    struct Entry {
        void* object;
        void (*destruct)(void*);
        std::size_t heapAlignment;
    };

    alignas(step) std::byte arena_[512];
    Entry entries_[maxArguments];
    std::size_t used_ = 0;
    int count_ = 0;
};

/// The overloads that may match the call.
LUAGLUE_INLINE Shortlist candidatesOf(lua_State* state, const Overload* function, int count) noexcept {
    if ((function->flags & Overload::Shortlists) != 0) return shortlistOf(state, function, count);
    while (!takes(*function, count)) {
        if ((function++->flags & Overload::Last) != 0) return {};
    }
    // Only generated overloads are simple, and without that flag no two of them take the same number of arguments.
    return {function, (function->flags & Overload::Simple) != 0 ? function : nullptr};
}

/// The matching overload with the lowest cost, or null. The first one wins a tie. Leaves its Fit in `best`, and uses
/// `spare` as scratch space.
const Overload* choose(lua_State* state, Shortlist candidates, int count, Fit*& best, Fit*& spare) {
    const auto [first, last] = candidates;
    if (!first) return nullptr;
    const Overload* chosen = nullptr;
    for (const Overload* overload = first;; ++overload) {
        if (takes(*overload, count) && fitArguments(state, *overload, *spare, nullptr) == 0 &&
            (!chosen || spare->cost < best->cost)) {
            chosen = overload;
            std::swap(best, spare);
            if (best->cost == 0) break;
        }
        if (overload == last || (overload->flags & Overload::Last) != 0) break;
    }
    return chosen;
}

/// Whether the call may free memory that its argument `index` owns, while volatile references or pins into that memory
/// may exist.
bool endsReferences(const Overload& overload, const Fit& fit, int index) noexcept {
    Control* control = fit.controls[index - 1];
    const Parameter& parameter = overload.parameters[index - 1];
    return control && (control->memoryOwner().flags & Control::Volatile) != 0 &&
           (overload.flags & Overload::Preserves) == 0 && parameter.writable && parameter.kind == Kind::Object;
}

/// False if `endsReferences` is false for every argument.
bool mayEndReferences(const Fit& fit) noexcept {
    return (fit.flags & ~(Control::RunsLua | Control::MayBeBusy | Control::CallbackLoans)) != 0;
}

/// Collects garbage if the call would fail because an argument is lent to, or pinned by, another object, which may be
/// unreachable. `overload` is null if none matches. Returns whether it collected, in which case `fit` is stale.
LUAGLUE_NOINLINE bool collectBlockingGarbage(lua_State* state, int count, const Overload* overload, const Fit& fit) {
    for (int index = 1; index <= count; ++index) {
        // A user's codec may have closed an argument since it was matched.
        Control* control = resolve(state, index).control;
        if (!control || (overload && control != fit.controls[index - 1])) continue;
        if (overload) control = &control->memoryOwner();
        if (overload ? control->pins == 0 || !endsReferences(*overload, fit, index) : !control->borrower) continue;
        collectUntil(state, *control, [&](const Control& used) { return overload ? used.pins == 0 : !used.borrower; });
        return true;
    }
    return false;
}

/// Invalidates the volatile references into each argument that the call may modify. Throws if such an argument is
/// pinned.
LUAGLUE_NOINLINE void invalidate(lua_State* state, const Overload& overload, const Fit& fit) {
    for (int index = 1; index <= overload.count; ++index) {
        if (!endsReferences(overload, fit, index)) continue;
        Control& control = fit.controls[index - 1]->memoryOwner();
        // Another reference into the receiver's owner is not revalidated, because the call may delete its object.
        const bool isEnded =
            index > 1 && endsReferences(overload, fit, 1) && &fit.controls[0]->memoryOwner() == &control;
        if (control.hasWatchedElements) recordPossibleRemovals(resolve(state, index));
        if (isEnded) continue;
        if (control.pins != 0) {
            fail("another object uses a part of this %s; close that object or give it something else first",
                 typeNameOf(state, index));
        }
        const Resolved value = resolve(state, index);
        control.nextGeneration(value.isMovable() ? value.object : nullptr);
        // The cursor or reference through which the call is made stays valid.
        if (auto& sources = fit.controls[index - 1]->sources; !sources.empty()) {
            sources.front().generation = control.generation;
        } else if (Reference* reference = value.reference(); reference && reference->isVolatile) {
            reference->generation = control.generation;
        } else if (!control.hasMovableHolders && !control.hasWatchedElements) {
            control.flags &= ~Control::Volatile;
        }
    }
}

LUAGLUE_INLINE int runBody(lua_State* state, const Overload& overload, const Fit& fit, bool protects) {
    Call call(state, overload.count, protects ? Call::Mode::Protected : Call::Mode::Unprotected, &overload);
    Temporaries temporaries;
    for (int index = 1; index <= call.count(); ++index) {
        const Conversion* conversion = fit.conversions[index - 1];
        call.slot(index) = conversion ? Slot{temporaries.make(state, index, *conversion)} : fit.slots[index - 1];
    }
    return overload.body(call);
}

/// Runs the body under a Guard, and rethrows the first error of a callback that ran during the call.
LUAGLUE_NOINLINE int runGuarded(lua_State* state, const Overload& overload, const Fit& fit) {
    Guard guard(state, overload.count);
    if ((overload.flags & (Overload::Preserves | Overload::AllowsBusy)) == 0) {
        for (int i = 0; i < overload.count; ++i) {
            const Parameter& parameter = overload.parameters[i];
            if (fit.controls[i] && parameter.writable && parameter.kind == Kind::Object)
                guard.markMutated(fit.controls[i]->memoryOwner());
        }
    }
    int results = 0;
    try {
        results = runBody(state, overload, fit, true);
    } catch (...) {
        if (!guard.failed()) throw;  // If a callback failed, its error is the cause, and is reported instead.
    }
    if (!guard.failed()) return results;
    lua_settop(state, 0);
    guard.pushError();
    throw LuaError{};
}

bool hasCallbacks(const Overload& overload, const Fit& fit) noexcept {
    for (int i = 0; i < overload.count; ++i) {
        if (fit.controls[i] && (fit.controls[i]->flags & Control::RunsLua) != 0) return true;
    }
    return false;
}

/// Whether the matched objects are still valid. A user's codec may have run Lua code, and closed or moved one of them.
LUAGLUE_NOINLINE bool stillFits(lua_State* state, const Overload& overload, const Fit& fit) noexcept {
    for (int index = 1; index <= overload.count; ++index) {
        if (!fit.controls[index - 1] || fit.conversions[index - 1]) continue;
        const Resolved value = resolve(state, index);
        if (!value.contains(fit.slots[index - 1].pointer)) return false;
    }
    return true;
}

/// Whether the overload needs a guard from the start. A simple one usually leaves that to `Call::finishSetter`.
bool isGuarded(const Overload& overload, const Fit& fit) noexcept {
    if ((overload.flags & Overload::Guarded) == 0) return false;
    return (overload.flags & Overload::Simple) == 0 || fit.converts || Guard::current();
}

int run(lua_State* state, const Overload& overload, const Fit& fit) {
    const bool guarded = isGuarded(overload, fit);
    if (guarded && fit.converts && !stillFits(state, overload, fit)) fail("an argument changed in use");
    if (mayEndReferences(fit)) invalidate(state, overload, fit);
    if (guarded || (fit.flags != 0 && hasCallbacks(overload, fit))) return runGuarded(state, overload, fit);
    for (int i = 0; (fit.flags & Control::MayBeBusy) != 0 && i < overload.count; ++i) {
        if (fit.controls[i]) BusyScope::allowFastPath(*fit.controls[i]);
    }
    return runBody(state, overload, fit, fit.converts || (overload.flags & Overload::Simple) == 0);
}

/// Whether `decodeSole` applies.
bool isSoleAndSimple(Shortlist candidates) noexcept {
    return candidates.first && candidates.first == candidates.last && quick::isEnabled() &&
           (candidates.first->flags & (Overload::Simple | Overload::Guarded)) == Overload::Simple;
}

/// The general path. May throw.
LUAGLUE_NOINLINE int rankAndRun(lua_State* state, const Overload* function, int count, Shortlist candidates) {
    RunningCallback* running = RunningCallback::current();
    if (running && running->method && count != 0) {
        prepareBaseCall(state, *running, *function);
        candidates = candidatesOf(state, function, count);
    }
    Fit fits[2];
    Fit* best = &fits[0];
    Fit* spare = &fits[1];
    const Overload* overload = nullptr;
    for (bool isFirstTry = true;; isFirstTry = false) {
        overload = choose(state, candidates, count, best, spare);
        if (LUAGLUE_RARELY(!overload) && isFirstTry && adaptArguments(state, function, count)) {
            candidates = candidatesOf(state, function, count);
            overload = choose(state, candidates, count, best, spare);
        }
        if (!isFirstTry || (overload && !mayEndReferences(*best))) break;
        if (!collectBlockingGarbage(state, count, overload, *best)) break;
    }
    if (overload) return run(state, *overload, *best);
    if ((function->flags & Overload::Equality) == 0) failMismatch(state, function, count);
    lua_pushboolean(state, 0);
    return 1;
}

}  // namespace
}  // namespace detail

int dispatch(lua_State* state, const Overload* function) {
    return dispatch(state, function, detail::quick::top(state));
}

int dispatch(lua_State* state, const Overload* function, int count) {
    if (detail::fastPathArgumentCount(state) != count) lua_settop(state, count);
    try {
        const detail::Shortlist candidates = detail::candidatesOf(state, function, count);
        if (detail::isSoleAndSimple(candidates)) {
            Call call(state, count, Call::Mode::Unprotected, candidates.first);
            detail::ConvertedArguments converted;
            if (detail::decodeSole(call, converted)) return candidates.first->body(call);
        }
        return detail::rankAndRun(state, function, count, candidates);
    } catch (...) {
        detail::pushException(state, function->signature);
    }
    if (detail::RunningCallback* running = detail::RunningCallback::current()) running->baseCall = nullptr;
    return detail::raise(state);
}

}  // namespace lua_glue
