#include "objects/Cursors.hpp"

#include "objects/Links.hpp"

#include <algorithm>

namespace lua_glue::detail {

void addSource(lua_State* state, Control& source) {
    Control& cursor = *resolve(state, -1).control;
    std::vector<Source> added = source.sources;
    Control& memoryOwner = source.memoryOwner();
    // The running call may have advanced the first source's generation, but the call's own result is valid.
    if (added.empty()) added.push_back({&memoryOwner, 0, memoryOwner.loanGeneration});
    added.front().generation = memoryOwner.generation;

    const std::size_t first = cursor.sources.size();
    cursor.sources.reserve(first + added.size());
    const auto keyOf = [](const Source& of) { return "source" + slotFor(of.control); };
    for (const Source& next : added) {
        const auto isKnown = [&](const Source& known) { return known.control == next.control; };
        if (std::any_of(cursor.sources.begin(), cursor.sources.end(), isKnown)) continue;
        cursor.setLink(keyOf(next), {.target = next.control, .role = Link::Role::BelongsTo});
        cursor.sources.push_back(next);
        cursor.flags |= Control::Cursor;
        next.control->flags |= Control::Volatile;
    }
    for (std::size_t i = first; i < cursor.sources.size(); ++i) {
        anchorLink(state, cursor, keyOf(cursor.sources[i]), *cursor.sources[i].control);
    }
}

}  // namespace lua_glue::detail
