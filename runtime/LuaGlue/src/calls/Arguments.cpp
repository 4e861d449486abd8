#include "calls/Arguments.hpp"

#include <LuaGlue/Dispatch.hpp>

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

/// Whether an object of `form`, which may be null, can have the class `id`.
bool mayBe(const Form* form, TypeId id) noexcept {
    return form && (form->id == id || form->type->bases.size != 0 || form->type->castToIndirectBase);
}

/// The best conversion of the value at `index` to `type`, or null. Stores its rank in `match`.
LUAGLUE_INLINE const Conversion* bestConversion(lua_State* state, int index, const Class& type, Match& match,
                                                Why* why) {
    if (why) expectedClass(why, type, state, index);
    const Form* form = formOf(state, index);
    const bool isTable = !form && quick::isTable(state, index);
    const Conversion* best = nullptr;
    match = Match::None;
    for (const Conversion& conversion : type.conversions) {
        if (conversion.source != 0 ? !mayBe(form, conversion.source) : conversion.needsTable && !isTable) continue;
        // Nothing restricts the use of a bare value, so its class alone decides.
        const bool isSource = form && form->id == conversion.source && form->storage == Storage::Bare;
        if (const Match candidate = isSource ? Match::Implicit : conversion.check(state, index, why);
            candidate < match) {
            match = candidate;
            best = &conversion;
            if (match <= (isTable ? Match::Table : Match::Implicit)) break;  // No conversion fits better.
        }
    }
    return best;
}

/// Matches a value that is no object of the parameter's class.
LUAGLUE_NOINLINE Match fitConversion(lua_State* state, int index, const Parameter& parameter, Fit& fit, Why* why) {
    fit.slots[index - 1].pointer = nullptr;
    if (parameter.nullable && quick::isNil(state, index)) return Match::Exact;
    const Class& type = World::of(state).classOf(parameter.id);
    if (type.assembly != Assembly::No && !parameter.writable && lua_istable(state, index)) {
        // adaptArguments converts such a table, because the Lua object that it creates can outlive the call.
        return why && namesFields(state, index, type, why) ? expected(why, type.path, state, index) : Match::None;
    }
    if (parameter.writable || parameter.nullable) return expected(why, type.path, state, index);
    Match match = Match::None;
    fit.conversions[index - 1] = bestConversion(state, index, type, match, why);
    fit.converts = true;
    return match;
}

Match fitObject(lua_State* state, int index, const Overload& overload, Fit& fit, Why* why) {
    const Parameter& parameter = overload.parameters[index - 1];
    Slot& slot = fit.slots[index - 1];
    const Resolved value = resolve(state, index);
    fit.controls[index - 1] = value.control;
    if (value.control) fit.flags |= value.control->flags;

    const RunningCallback* running = value.control && parameter.writable ? RunningCallback::current() : nullptr;
    const AccessExceptions permit{
        (overload.flags & Overload::AllowsBusy) != 0 || (running && running->mayChange(value)),
        index > 1 ? fit.controls[0] : nullptr,
        value.isOverwritten() && (parameter.nullable || (overload.flags & Overload::Equality) != 0 ||
                                  (index == 1 && hasReceiver(overload)))};
    slot.pointer = accessObject(value, parameter.id, parameter.writable, permit, why);
    if (slot.pointer) return Match::Exact;
    if (value.fault || value.as(parameter.id)) return Match::None;

    return fitConversion(state, index, parameter, fit, why);
}

LUAGLUE_NOINLINE Match fitArgument(lua_State* state, int index, const Overload& overload, Fit& fit, Why* why) {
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
            fit.converts = true;
            return parameter.conversion->check(state, index, why);
        default:
            return fitObject(state, index, overload, fit, why);
    }
}

/// Does what `fitArgument` does, and sooner for exact scalars, bare values and unrestricted objects.
LUAGLUE_INLINE Match fitInPlace(lua_State* state, int index, const Overload& overload, Fit& fit, Why* why) {
    const Value& value = frameOf(state)[index];
    const Parameter& parameter = overload.parameters[index - 1];
    Slot& slot = fit.slots[index - 1];
    if (parameter.kind == Kind::Value || parameter.kind == Kind::Object) {
        if (value.tag != Tag::Userdata) return fitConversion(state, index, parameter, fit, why);
        const Form* form = cachedForm(value);
        void* object = nullptr;
        if (form && form->storage == Storage::Bare) {
            object = memoryOf(value, static_cast<const Userdata*>(value.object)->userValueCount);
        } else if (form && form->storage != Storage::Alias) {
            const auto& handle = *static_cast<const Handle*>(memoryOf(value));
            if (form->storage == Storage::Owner) {
                object = isUnrestricted(controlOf(handle)) ? handle.address : nullptr;
            } else if (!(parameter.writable && form->readOnly)) {
                object = unrestrictedObject(static_cast<const Reference&>(handle));
            }
            if (object) {
                fit.controls[index - 1] = &controlOf(handle);
                fit.flags |= handle.control->flags;
            }
        }
        if (object) {
            slot.pointer = castTo(*form, parameter.id, object);
            return slot.pointer ? Match::Exact : fitConversion(state, index, parameter, fit, why);
        }
    } else if (parameter.kind == Kind::Integer) {
        const bool isExact = decodeExact<Kind::Integer>(value, parameter, slot);
        if (isExact && (slot.integer >= 0 || !parameter.wraps)) return Match::Exact;
    } else if (parameter.kind == Kind::Number && decodeExact<Kind::Number>(value, parameter, slot)) {
        return value.tag == Tag::Float ? Match::Exact : Match::Numeric;
    }
    return fitArgument(state, index, overload, fit, why);
}

}  // namespace

int fitArguments(lua_State* state, const Overload& overload, Fit& fit, Why* why) {
    fit.cost = (overload.flags & Overload::Variadic) != 0 ? variadicCost : 0;
    fit.converts = false;
    fit.flags = 0;
    const int count = overload.count;
    const bool isInPlace = fastPathArgumentCount(state) >= count;
    for (int index = 1; index <= count; ++index) {
        fit.conversions[index - 1] = nullptr;
        fit.controls[index - 1] = nullptr;
        const Match match =
            isInPlace ? fitInPlace(state, index, overload, fit, why) : fitArgument(state, index, overload, fit, why);
        if (match == Match::Exact) continue;
        if (match == Match::None) return index;
        fit.cost += static_cast<int>(match);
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
