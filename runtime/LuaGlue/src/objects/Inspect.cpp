#include <LuaGlue/Inspect.hpp>

#include "objects/Handles.hpp"
#include "objects/Overwrites.hpp"

#include <algorithm>
#include <utility>

namespace lua_glue {
namespace detail {
namespace {

LUAGLUE_NOINLINE Resolved searchStack(lua_State* state, const void* object) noexcept {
    for (int index = 1, top = quick::top(state); index <= top; ++index) {
        if (const Resolved value = resolve(state, index); value.contains(object)) return value;
    }
    return {};
}

/// A value on the call's stack that is or contains `object`. Most often `object` is an argument, as its slot shows.
LUAGLUE_INLINE Resolved valueOf(Call& call, const void* object) noexcept {
    for (int index = 1; index <= call.count(); ++index) {
        if (call.slot(index).pointer != object) continue;
        if (const Resolved value = resolve(call.state(), index); value.contains(object)) return value;
    }
    return searchStack(call.state(), object);
}

/// The control block of `object`, searching the call's stack and then all objects that Lua owns. Null if there is none.
Control* findControl(Call& call, const void* object) {
    Control* control = valueOf(call, object).control;
    return control ? control : World::of(call.state()).findObject(object);
}

}  // namespace

std::shared_ptr<void>& findNote(Call& call, const void* object, const void* kind) {
    Control* control = valueOf(call, object).control;
    if (!control) fail("a rule keeps a note on something that is no object of this call");
    return control->noteOn(object, kind);
}

void addFinisher(Call& call, void* object, void (*finish)(void*) noexcept) {
    Control* control = valueOf(call, object).control;
    if (!control) return;
    const auto isSame = [&](const Note& note) { return note.finish == finish && note.object == object; };
    if (std::none_of(control->notes.begin(), control->notes.end(), isSame)) {
        control->notes.push_back({nullptr, object, nullptr, finish});
    }
}

void* castArgument(Call& call, const void* object, TypeId id) noexcept { return valueOf(call, object).as(id); }

std::vector<void*> findUsers(Call& call, const void* object, TypeId id) {
    std::vector<void*> users;
    const Control* target = valueOf(call, object).control;
    if (!target) return users;
    for (const StoredLink* link = target->incoming.first(); link; link = target->incoming.after(*link)) {
        const Control& user = *link->holder;
        if (!user.object || !user.type) continue;
        if (void* found = castTo(*user.type, id, user.object)) users.push_back(found);
    }
    std::sort(users.begin(), users.end(), std::less<>());
    users.erase(std::unique(users.begin(), users.end()), users.end());
    return users;
}

}  // namespace detail

void holdsAtLeast(Call& call, const void* object, std::size_t bytes) noexcept {
    if (detail::Control* control = detail::valueOf(call, object).control) control->countAtLeast(bytes);
}

void holdsAtLeast(Call& call, const void* object, std::string_view part, std::size_t bytes) {
    struct Parts {
        std::map<std::string, std::size_t, std::less<>> sizes;
        std::size_t total = 0;
    };
    static char kind = 0;
    detail::Control* control = detail::findControl(call, object);
    if (!control) return;
    std::shared_ptr<void>& note = control->noteOn(object, &kind);
    if (!note) note = std::make_shared<Parts>();
    Parts& parts = *static_cast<Parts*>(note.get());
    std::size_t& known = parts.sizes[std::string(part)];
    if (bytes > known) parts.total += bytes - std::exchange(known, bytes);
    control->countAtLeast(parts.total);
}

void resizesContainer(Call& call, const void* container, std::size_t oldSize, std::size_t newSize) {
    detail::Control* control = newSize < oldSize ? detail::valueOf(call, container).control : nullptr;
    const bool mayHaveReferences = control && (control->lease || !control->type);
    if (mayHaveReferences) detail::recordRemoval(*control, container, newSize);
}

bool isOwnedByLua(Call& call, const void* object) {
    const detail::Control* control = detail::findControl(call, object);
    return control && (control->destroy || control->shared);
}

}  // namespace lua_glue
