#include "calls/Arguments.hpp"

#include "calls/RunningCallback.hpp"
#include "objects/ContainerViews.hpp"

#include <algorithm>
#include <cstring>
#include <string>

namespace lua_glue::detail {
namespace {

/// More than any overload with a fixed number of arguments can cost.
constexpr int variadicCost = maxArguments * static_cast<int>(Match::None);

/// A function that a host has registered does not name its parameters, so its first may be one.
bool hasReceiver(const Overload& overload) noexcept {
    return std::strstr(overload.signature, "(self") || !std::strstr(overload.signature, ": ");
}

Match fitObject(lua_State* state, int index, const Overload& overload, Fit& fit, Why* why) {
    const Parameter& parameter = overload.parameters[index - 1];
    Slot& slot = fit.slots[index - 1];
    const Resolved value = resolve(state, index);
    fit.controls[index - 1] = value.control;
    fit.flagged = fit.flagged || (value.control && value.control->flags != 0);

    const RunningCallback* running = value.control && parameter.writable ? RunningCallback::current() : nullptr;
    const Permit permit{(overload.flags & Overload::AllowsBusy) != 0 || (running && running->mayChange(value)),
                        index > 1 ? fit.controls[0] : nullptr,
                        value.isOverwritten() && (parameter.nullable || (index == 1 && hasReceiver(overload)))};
    slot.pointer = admit(value, parameter.id, parameter.writable, permit, why);
    if (slot.pointer || (parameter.nullable && lua_isnil(state, index))) return Match::Exact;
    if (value.fault || value.as(parameter.id)) return Match::None;

    Match match = Match::None;
    if (!parameter.writable && !parameter.nullable) {
        fit.conversions[index - 1] = findConversion(state, index, parameter.id, match, why);
    } else if (why) {
        expected(why, World::of(state).classOf(parameter.id).path, state, index);
    }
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

std::string locationOfCaller(lua_State* state) {
    lua_Debug frame;
    if (lua_getstack(state, 1, &frame) == 0 || lua_getinfo(state, "Sl", &frame) == 0 || frame.currentline <= 0)
        return "";
    return " at " + std::string(frame.short_src) + ":" + std::to_string(frame.currentline);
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

const Conversion* findConversion(lua_State* state, int index, TypeId id, Match& match, Why* why) {
    const Class& type = World::of(state).classOf(id);
    expected(why, type.path, state, index);
    const Conversion* best = nullptr;
    match = Match::None;
    for (const Conversion& conversion : type.conversions) {
        if (const Match candidate = conversion.check(state, index, why); candidate < match) {
            match = candidate;
            best = &conversion;
        }
    }
    return best;
}

Match matchClass(lua_State* state, int index, TypeId id, bool writable, Why* why) {
    const Resolved value = resolve(state, index);
    if (admit(value, id, writable, {}, why)) return Match::Exact;
    if (value.fault || value.as(id)) return Match::None;
    if (writable) return expected(why, World::of(state).classOf(id).path, state, index);
    Match match = Match::None;
    findConversion(state, index, id, match, why);
    return match;
}

void convertTo(lua_State* state, int index, TypeId id, void* storage) {
    Match match = Match::None;
    const Conversion* conversion = findConversion(state, index, id, match, nullptr);
    if (!conversion) fail("a value changed in use");
    conversion->construct(state, index, storage);
}

void pushMismatch(lua_State* state, const Overload* function, int count) {
    std::string message = "no matching overload for ";
    message.append(function->signature, std::strcspn(function->signature, "(")).append("(");
    for (int index = 1; index <= count; ++index) message.append(index > 1 ? ", " : "").append(typeNameOf(state, index));
    message += ")" + locationOfCaller(state);

    // Each signature once, however many counts of arguments it takes, with the cause if this count is one of them.
    for (const Overload* overload = function;; ++overload) {
        const auto isTwin = [&](const Overload& other) {
            return std::strcmp(other.signature, overload->signature) == 0;
        };
        if (std::none_of(function, overload, isTwin)) {
            message.append("\n  accepts ").append(overload->signature);
            for (const Overload* twin = overload;; ++twin) {
                Fit fit;
                Why why;
                const int index = isTwin(*twin) && takes(*twin, count) ? fitArguments(state, *twin, fit, &why) : 0;
                if (index != 0) message.append("\n    argument " + std::to_string(index) + ": ").append(why.text);
                if (index != 0 || (twin->flags & Overload::Last) != 0) break;
            }
        }
        if ((overload->flags & Overload::Last) != 0) break;
    }
    pushText(state, message);
}

const char* typeNameOf(lua_State* state, int index) noexcept {
    if (const Form* form = formOf(state, index)) return form->type->path;
    return lua_isinteger(state, index) != 0 ? "integer" : luaL_typename(state, index);
}

}  // namespace lua_glue::detail
