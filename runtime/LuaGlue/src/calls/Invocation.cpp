// Manages the lifetimes of a callback's arguments.

#include <LuaGlue/Callback.hpp>

#include "calls/RunningCallback.hpp"
#include "objects/Links.hpp"
#include "objects/References.hpp"

#include <optional>

namespace lua_glue {
namespace {

using detail::Control;
using detail::Link;

/// A link to the object that contains `address`: one of the `held` objects, or an object that one of them links to.
std::optional<Link> linkTo(const void* address, const std::vector<Control*>& held) {
    for (Control* used : held) {
        if (used->type && detail::isWithin(address, used->object, used->type->size)) {
            return Link{used, used->object, used->type->size};
        }
        if (const Link* link = used->linkAround(address); link && link->target) {
            return Link{link->target, link->address, link->size, link->pins};
        }
    }
    return std::nullopt;
}

}  // namespace

void Invocation::lend(lua_State* state, TypedObject typed, bool readOnly, bool mustLend) {
    if (!typed.object) return lua_pushnil(state);
    detail::World& world = detail::World::of(state);
    Control* known = mustLend ? nullptr : world.findObject(typed.object);
    if (!known) return running_.pushLoan(state, typed.id, typed.object, readOnly, detail::Raising::Yes);
    running_.hold(*known, world.classOf(typed.id), typed.object, readOnly);
    detail::pushLastOwner(state, *known);
    detail::makeReference(state, typed.id, readOnly, {{typed.object, known}});
}

void Invocation::keepCallersArguments(lua_State* state) {
    const detail::Guard* caller = running_.caller();
    if (!caller) return;
    if (!detail::BusyScope::followLinks(caller->world())) throw std::bad_alloc();
    std::vector<Link> links;
    for (Control* used : caller->held()) {
        if ((used->flags & Control::CallbackLoans) != 0) continue;
        const std::size_t size = used->type ? used->type->size : 0;
        links.push_back({used, used->object, size, (used->flags & Control::Volatile) != 0});
    }
    detail::keepLinks(state, links);
}

void Invocation::keepOwnerOf(lua_State* state, const void* pointee) {
    const detail::Guard* caller = running_.caller();
    if (!caller || !pointee) return;
    std::optional<Link> link = linkTo(pointee, caller->held());
    if (!link && detail::BusyScope::followLinks(caller->world())) link = linkTo(pointee, caller->held());
    link ? detail::keepLinks(state, {*link}) : keepCallersArguments(state);
}

}  // namespace lua_glue
