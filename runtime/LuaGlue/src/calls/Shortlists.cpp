#include "calls/Shortlists.hpp"

#include "calls/Arguments.hpp"

#include <algorithm>

namespace lua_glue::detail {
namespace {

/// Whether `value`, whose cached form is `form`, may be an object of the class `id`.
bool mayHaveClass(const Value& value, const Form* form, TypeId id) noexcept {
    if (!form) return value.tag == Tag::Userdata;
    const auto isWanted = [id](const Base& base) { return base.id == id; };
    return form->id == id || form->type->castToIndirectBase ||
           std::any_of(form->type->bases.begin(), form->type->bases.end(), isWanted);
}

/// False only if `fitArguments` refuses every value that has the tag and the form of `value`.
bool mayAccept(const World& world, const Parameter& parameter, const Value& value) noexcept {
    if (parameter.kind == Kind::Custom) return true;
    if (parameter.kind == Kind::Boolean) return value.tag == Tag::True || value.tag == Tag::False;
    if (parameter.kind == Kind::Integer || parameter.kind == Kind::Number) {
        return value.tag == Tag::Integer || value.tag == Tag::Float;
    }
    const Form* form = cachedForm(value);
    const Class* type = world.findClass(parameter.id);
    if (!type || mayHaveClass(value, form, parameter.id) || (parameter.nullable && isNil(value.tag))) return true;
    if (parameter.writable || parameter.nullable) return false;
    return std::any_of(type->conversions.begin(), type->conversions.end(), [&](const Conversion& conversion) {
        if (conversion.needsTable) return value.tag == Tag::Table;
        return conversion.source == 0 || mayHaveClass(value, form, conversion.source);
    });
}

LUAGLUE_NOINLINE Shortlist makeShortlist(const World& world, const Overload* function, const Value* arguments,
                                         int count) noexcept {
    Shortlist list;
    for (const Overload* overload = function;; ++overload) {
        bool mayMatch = takes(*overload, count);
        for (int i = 0; mayMatch && i < overload->count; ++i) {
            mayMatch = mayAccept(world, overload->parameters[i], arguments[i]);
        }
        if (mayMatch) list = {list.first ? list.first : overload, overload};
        if ((overload->flags & Overload::Last) != 0) return list;
    }
}

}  // namespace

Shortlist shortlistOf(lua_State* state, const Overload* function, int count) noexcept {
    World* world = quick::isEnabled() ? World::find(state) : nullptr;
    if (LUAGLUE_RARELY(!world)) return {function, nullptr};
    const Value* arguments = frameOf(state) + 1;
    // Like a class, a combination of types is known by a hash of 64 bits.
    constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15U;
    std::uint64_t key = numberOf(function) * multiplier;
    for (int i = 0; i < count; ++i) {
        const Form* form = cachedForm(arguments[i]);
        key = (key ^ (key >> 32U) ^ (form ? form->id : static_cast<TypeId>(arguments[i].tag) + 1)) * multiplier;
    }
    auto& [knownKey, list] = world->shortlists[(key >> 32U) % world->shortlists.size()];
    if (LUAGLUE_RARELY(knownKey != key)) {
        knownKey = key;
        list = makeShortlist(*world, function, arguments, count);
    }
    return list;
}

}  // namespace lua_glue::detail
