// The lifetimes of what a callback is given.

#include <LuaGlue/Callback.hpp>

#include "calls/Guard.hpp"
#include "objects/Links.hpp"
#include "objects/References.hpp"

#include <optional>
#include <utility>

namespace lua_glue {
namespace {

using detail::Control;
using detail::Link;

/// A link to whatever holds `address`: one of the `held` objects, or something that they link to.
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

Invocation::~Invocation() {
    if (!loans_) return;
    // The block stays, with its links: the lent objects may still use what the script gave them. Lending the same
    // object again finds those links, and so replaces them.
    ++loans_->loan;
    loans_->next = std::exchange(loans_->world->idleLoans, loans_);
}

void Invocation::lend(lua_State* state, TypeId id, void* object, bool readOnly) {
    lua_pushnil(state);
    if (!object) return;
    if (!loans_) {
        detail::World& world = detail::World::of(state);
        loans_ = world.idleLoans ? std::exchange(world.idleLoans, world.idleLoans->next)
                                 : Control::create(world, nullptr, nullptr, nullptr);
        loans_->flags |= Control::Scoped;
    }
    detail::makeReference(state, id, readOnly, {{object, loans_}});
}

void Invocation::keepCallersArguments(lua_State* state) {
    if (!caller_) return;
    if (!detail::BusyScope::followLinks(caller_->world())) throw std::bad_alloc();
    std::vector<Link> links;
    for (Control* used : caller_->held()) {
        if ((used->flags & Control::Scoped) != 0) continue;
        const std::size_t size = used->type ? used->type->size : 0;
        links.push_back({used, used->object, size, (used->flags & Control::Volatile) != 0});
    }
    detail::keepLinks(state, links);
}

void Invocation::keepOwnerOf(lua_State* state, const void* pointee) {
    if (!caller_ || !pointee) return;
    std::optional<Link> link = linkTo(pointee, caller_->held());
    if (!link && detail::BusyScope::followLinks(caller_->world())) link = linkTo(pointee, caller_->held());
    link ? detail::keepLinks(state, {*link}) : keepCallersArguments(state);
}

}  // namespace lua_glue
