#include "calls/Mismatch.hpp"
#include "calls/RunningCallback.hpp"
#include "objects/ContainerViews.hpp"
#include "objects/Forms.hpp"

#include <algorithm>
#include <utility>

namespace lua_glue::detail {
namespace {

/// Whether `longer` is `shorter` with more parameters: the same C++ function with fewer defaults, or an overload that
/// continues its parameter list. An overload with no parameter does not count, or `Texture.new(nil)` would be valid.
bool continues(const Overload& longer, const Overload& shorter) noexcept {
    const std::string_view whole = longer.signature;
    std::string_view start = shorter.signature;
    if (whole == start) return true;
    if (shorter.count <= (start.find("(self: ") != std::string_view::npos ? 1 : 0)) return false;
    start.remove_suffix(1);
    return whole.starts_with(start) && whole.substr(start.size()).starts_with(',');
}

/// How many arguments remain without the trailing nils that stand for defaults. A nil stays if an overload takes it.
int countWithoutDefaults(lua_State* state, std::span<const Overload> overloads, int count) {
    for (; count > 0 && lua_isnil(state, count); --count) {
        bool hasDefault = false;
        for (const Overload& longer : overloads) {
            if (longer.count != count) continue;
            if (Fit fit; fitArguments(state, longer, fit, nullptr) == 0) return count;
            hasDefault = hasDefault || std::any_of(overloads.begin(), overloads.end(), [&](const Overload& shorter) {
                             return shorter.count == count - 1 && continues(longer, shorter);
                         });
        }
        if (!hasDefault) break;
    }
    return count;
}

/// A number that an overload refuses for its range must not slip into another overload as text.
bool wantsOnlyText(lua_State* state, std::span<const Overload> overloads, int count, int index) {
    bool wantsText = false;
    for (const Overload& overload : overloads) {
        if (overload.count != count) continue;
        const Parameter& parameter = overload.parameters[index - 1];
        if (parameter.kind == Kind::Integer || parameter.kind == Kind::Number) return false;
        if (parameter.kind != Kind::Custom) continue;
        if (parameter.conversion->check(state, index, nullptr) != Match::None) return false;
        wantsText = wantsText || parameter.isText;
    }
    return wantsText;
}

/// The field that the key below the top of the stack stands for, or null.
const Field* fieldForKey(lua_State* state, const Class& type) noexcept {
    if (lua_type(state, -2) != LUA_TSTRING) {
        const lua_Integer position = type.assembly == Assembly::ByNameOrOrder ? lua_tointeger(state, -2) : 0;
        const bool exists = position >= 1 && static_cast<std::size_t>(position) <= type.fields.size;
        return exists ? &type.fields.items[position - 1] : nullptr;
    }
    const std::string_view name(lua_tostring(state, -2), lua_rawlen(state, -2));
    const auto* found = std::find_if(type.fields.begin(), type.fields.end(), [&](auto& it) { return it.name == name; });
    return found == type.fields.end() ? nullptr : found;
}

/// The class of which the table at `index` lists fields, if an overload reads such an object there.
const Class* classToAssemble(lua_State* state, std::span<const Overload> overloads, int count, int index) {
    for (const Overload& overload : overloads) {
        if (overload.count != count) continue;
        const Parameter& parameter = overload.parameters[index - 1];
        if (parameter.writable || (parameter.kind != Kind::Object && parameter.kind != Kind::Value)) continue;
        const Class& type = World::of(state).classOf(parameter.id);
        if (type.assembly != Assembly::No && namesFields(state, index, type, nullptr)) return &type;
    }
    return nullptr;
}

/// Turns the table at index 1 into a new object as a script would, so each setter checks and keeps what it always does.
void assemble(lua_State* state, const Class& type) {
    pushMember(state, *type.constructors.begin());
    lua_call(state, 0, 1);
    for (lua_pushnil(state); lua_next(state, 1) != 0;) {
        const Field* field = fieldForKey(state, type);
        if (!field) fail("a table changed in use");
        lua_pushlstring(state, field->name.data(), field->name.size());
        lua_insert(state, -2);
        lua_settable(state, 2);
    }
}

/// Replaces the argument at `index` by what `convert` makes of it.
template <class Convert>
void replaceArgument(lua_State* state, int index, Convert convert) {
    // The calls that `convert` makes must not end the base call that is being made.
    RunningCallback* running = RunningCallback::current();
    const auto* baseCall = running ? running->baseCall : nullptr;
    lua_pushvalue(state, index);
    try {
        protect(state, 1, 1, convert);
    } catch (const LuaError&) {
        // The error of a setter has no place in the script, since C called the setter.
        if (lua_type(state, -1) != LUA_TSTRING) throw;
        fail("%s", lua_tostring(state, -1));
    }
    lua_replace(state, index);
    if (running) running->baseCall = baseCall;
}

}  // namespace

bool namesFields(lua_State* state, int index, const Class& type, Why* why) {
    unwrapView(state, index);
    reserveStack(state, 2);
    for (lua_pushnil(state); lua_next(state, index) != 0; lua_pop(state, 1)) {
        const Field* field = fieldForKey(state, type);
        if (field && field->set) continue;
        if (lua_type(state, -2) != LUA_TSTRING) {
            expected(why, type.path, state, index);
        } else {
            refuse(why, field ? "field '%s' is read-only" : "there is no field '%s'", lua_tostring(state, -2));
        }
        lua_pop(state, 2);
        return false;
    }
    return true;
}

bool adaptArguments(lua_State* state, const Overload* function, int& count) {
    const std::span<const Overload> overloads = overloadsOf(function);
    const int given = std::exchange(count, countWithoutDefaults(state, overloads, count));
    lua_settop(state, count);
    bool hasChanged = count != given;
    for (int index = 1; index <= count; ++index) {
        if (lua_type(state, index) == LUA_TNUMBER && wantsOnlyText(state, overloads, count, index)) {
            replaceArgument(state, index, [](lua_State* inner) { lua_tolstring(inner, 1, nullptr); });
            hasChanged = true;
        } else if (const Class* type =
                       lua_istable(state, index) ? classToAssemble(state, overloads, count, index) : nullptr) {
            replaceArgument(state, index, [&](lua_State* inner) { assemble(inner, *type); });
            hasChanged = true;
        }
    }
    return hasChanged;
}

}  // namespace lua_glue::detail
