#include "calls/Arguments.hpp"

#include "calls/Mismatch.hpp"
#include "calls/RunningCallback.hpp"
#include "objects/ContainerViews.hpp"

#include <cstring>

namespace lua_glue::detail {
namespace {

/// The base cost of a variadic overload, which makes it lose to any matching overload with a fixed argument count.
constexpr int variadicCost = maxArguments * static_cast<int>(Match::None);

/// Whether the first parameter may be `self`. The signature of a function registered at run time names no parameters,
/// so such a function is assumed to be a method.
bool hasReceiver(const Overload& overload) noexcept {
    return std::strstr(overload.signature, "(self") || !std::strstr(overload.signature, ": ");
}

/// The best conversion of the value at `index` to `type`, or null. Stores its rank in `match`.
const Conversion* bestConversion(lua_State* state, int index, const Class& type, Match& match, Why* why) {
    if (why) expectedClass(why, type, state, index);
    const Conversion* best = nullptr;
    match = Match::None;
    for (const Conversion& conversion : type.conversions) {
        if (const Match candidate = conversion.check(state, index, why); candidate < match) {
            match = candidate;
            best = &conversion;
            if (match <= Match::Table) break;  // No conversion fits better.
        }
    }
    return best;
}

Match fitObject(lua_State* state, int index, const Overload& overload, Fit& fit, Why* why) {
    const Parameter& parameter = overload.parameters[index - 1];
    Slot& slot = fit.slots[index - 1];
    const Resolved value = resolve(state, index);
    fit.controls[index - 1] = value.control;
    fit.flagged = fit.flagged || (value.control && value.control->flags != 0);

    const RunningCallback* running = value.control && parameter.writable ? RunningCallback::current() : nullptr;
    const AccessExceptions permit{
        (overload.flags & Overload::AllowsBusy) != 0 || (running && running->mayChange(value)),
        index > 1 ? fit.controls[0] : nullptr,
        value.isOverwritten() && (parameter.nullable || (index == 1 && hasReceiver(overload)))};
    slot.pointer = accessObject(value, parameter.id, parameter.writable, permit, why);
    if (slot.pointer || (parameter.nullable && lua_isnil(state, index))) return Match::Exact;
    if (value.fault || value.as(parameter.id)) return Match::None;

    const Class& type = World::of(state).classOf(parameter.id);
    if (type.assembly != Assembly::No && !parameter.writable && lua_istable(state, index)) {
        // adaptArguments converts such a table, because the Lua object that it creates can outlive the call.
        return why && namesFields(state, index, type, why) ? expected(why, type.path, state, index) : Match::None;
    }
    if (parameter.writable || parameter.nullable) return expected(why, type.path, state, index);
    Match match = Match::None;
    fit.conversions[index - 1] = bestConversion(state, index, type, match, why);
    return match;
}

Match fitArgument(lua_State* state, int index, const Overload& overload, Fit& fit, Why* why) {
    const Parameter& parameter = overload.parameters[index - 1];
    Slot& slot = fit.slots[index - 1];
    switch (parameter.kind) {
        case Kind::Boolean:
            slot.integer = lua_toboolean(state, index);
            return matchType(state, index, LUA_TBOOLEAN, why);
        case Kind::Integer:
            if (parameter.rounds) return matchRounded(state, index, parameter.low, parameter.high, slot.integer, why);
            if (parameter.wraps) return matchUnsigned(state, index, slot.integer, why);
            return matchInteger(state, index, parameter.low, parameter.high, slot.integer, why);
        case Kind::Number:
            slot.number = lua_tonumber(state, index);
            return matchNumber(state, index, why);
        case Kind::Custom:
            unwrapView(state, index);
            fit.conversions[index - 1] = parameter.conversion;
            return parameter.conversion->check(state, index, why);
        default:
            return fitObject(state, index, overload, fit, why);
    }
}

}  // namespace

int fitArguments(lua_State* state, const Overload& overload, Fit& fit, Why* why) {
    fit.cost = (overload.flags & Overload::Variadic) != 0 ? variadicCost : 0;
    fit.converts = false;
    fit.flagged = false;
    for (int index = 1; index <= overload.count; ++index) {
        fit.conversions[index - 1] = nullptr;
        fit.controls[index - 1] = nullptr;
        const Match match = fitArgument(state, index, overload, fit, why);
        if (match == Match::None) return index;
        fit.cost += static_cast<int>(match);
        fit.converts = fit.converts || fit.conversions[index - 1];
    }
    return 0;
}

Match matchClass(lua_State* state, int index, TypeId id, bool writable, Why* why) {
    const Resolved value = resolve(state, index);
    if (accessObject(value, id, writable, {}, why)) return Match::Exact;
    if (value.fault || value.as(id)) return Match::None;
    if (writable) return expected(why, World::of(state).classOf(id).path, state, index);
    Match match = Match::None;
    bestConversion(state, index, World::of(state).classOf(id), match, why);
    return match;
}

void convertTo(lua_State* state, int index, TypeId id, void* storage) {
    Match match = Match::None;
    const Conversion* conversion = bestConversion(state, index, World::of(state).classOf(id), match, nullptr);
    if (!conversion) fail("a value changed in use");
    conversion->construct(state, index, storage);
}

const char* typeNameOf(lua_State* state, int index) noexcept {
    if (const Form* form = formOf(state, index)) return form->type->path;
    return lua_isinteger(state, index) != 0 ? "integer" : luaL_typename(state, index);
}

}  // namespace lua_glue::detail
