// Makes the link of a setter that has run without a guard.

#include "calls/Guard.hpp"
#include "objects/Links.hpp"

namespace lua_glue {

void Call::finishSetter(std::string_view slot, int argument) {
    if (mode_ == Mode::Protected) return retain(1, slot, argument);  // The whole call has a guard.
    if (detail::replaceLink(state_, slot, argument)) return;
    // Native code has stored the pointer. If there is no memory for the guard, this use keeps the target until the
    // state closes, so nothing dangles.
    detail::Control* target = detail::resolve(state_, argument).control;
    if (target) ++target->uses;
    const detail::Guard guard(state_, count_);
    if (target) --target->uses;
    retain(1, slot, argument);
}

}  // namespace lua_glue
