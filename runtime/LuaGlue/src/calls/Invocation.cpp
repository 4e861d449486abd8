// The lifetimes of what a callback is given.

#include <LuaGlue/Callback.hpp>

#include "calls/Guard.hpp"
#include "objects/Handles.hpp"

#include <optional>

namespace lua_glue {
namespace {

using detail::Control;
using detail::Link;

/// A link to whatever holds `address`: one of the `held` objects, or something that they link to.
std::optional<Link> linkTo(const void* address, const std::vector<Control*>& held) {
    using detail::Resolved;
    for (Control* used : held) {
        if (used->type && Resolved::isWithin(address, used->object, used->type->size)) {
            return Link{used, used->object, used->type->size};
        }
        for (const auto& [key, link] : used->links) {
            if (link.target && Resolved::isWithin(address, link.address, link.size)) {
                return Link{link.target, link.address, link.size, link.pins};
            }
        }
    }
    return std::nullopt;
}

}  // namespace

Invocation::~Invocation() {
    if (!loans_) return;
    loans_->flags |= Control::Closed;
    // The borrowed objects may still use what the script gave them, so such links last as long as the state.
    if (loans_->links.empty()) loans_->release();
}

void Invocation::lend(lua_State* state, TypeId id, void* object, bool readOnly) {
    lua_pushnil(state);
    if (!object) return;
    if (!loans_) {
        loans_ = Control::create(detail::World::of(state), nullptr, nullptr, nullptr);
        loans_->flags = Control::Scoped;
    }
    detail::makeReference(state, id, readOnly, {{object, loans_}});
}

void Invocation::keepCallersArguments(lua_State* state) {
    if (!caller_) return;
    Control& copy = *detail::resolve(state, -1).control;
    for (Control* used : caller_->held()) {
        if ((used->flags & Control::Scoped) != 0) continue;
        const std::size_t size = used->type ? used->type->size : 0;
        copy.setLink(slotFor(used->object), {used, used->object, size, (used->flags & Control::Volatile) != 0});
    }
}

void Invocation::keepOwnerOf(lua_State* state, const void* pointee) {
    if (!caller_ || !pointee) return;
    const std::optional<Link> link = linkTo(pointee, caller_->held());
    if (!link) return keepCallersArguments(state);
    detail::resolve(state, -1).control->setLink(slotFor(pointee), *link);
}

}  // namespace lua_glue
