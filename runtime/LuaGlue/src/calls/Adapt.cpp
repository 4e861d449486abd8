// Implements `adaptArguments`, the second attempt at a call that no overload accepts as it is.
#include "calls/Mismatch.hpp"
#include "calls/RunningCallback.hpp"
#include "objects/ContainerViews.hpp"
#include "objects/Fields.hpp"
#include "objects/Forms.hpp"

#include <algorithm>
#include <utility>

namespace lua_glue::detail {
namespace {

/// Whether the parameter list of `longer` extends that of `shorter`: it is the same C++ function with fewer defaults,
/// or an overload that starts with the same parameters. An overload without parameters does not count, or
/// `Texture.new(nil)` would be valid.
bool continues(const Overload& longer, const Overload& shorter) noexcept {
    const std::string_view whole = longer.signature;
    std::string_view start = shorter.signature;
    if (whole == start) return true;
    if (shorter.count <= (start.find("(self: ") != std::string_view::npos ? 1 : 0)) return false;
    start.remove_suffix(1);
    return whole.starts_with(start) && whole.substr(start.size()).starts_with(',');
}

/// The argument count without the trailing nils that stand for default arguments. A nil stays if an overload accepts
/// it.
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

/// Whether the number at `index` should become a string: some overload takes a string there, and none takes a number. A
/// number that is out of range for one overload must not select another as text.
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

/// The field that a table key names, by name or by position, or null. The key is at index -2, as during lua_next.
const Field* fieldForKey(lua_State* state, const Class& type) noexcept {
    if (lua_type(state, -2) == LUA_TSTRING) return findField(state, -2, type.fields);
    const lua_Integer position = type.assembly == Assembly::ByNameOrOrder ? lua_tointeger(state, -2) : 0;
    const bool exists = position >= 1 && static_cast<std::size_t>(position) <= type.fields.size;
    return exists ? &type.fields.items[position - 1] : nullptr;
}

/// The class to which the table at `index` converts: an overload takes that class read-only there, and the table's keys
/// are its fields. Null if there is none.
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

/// Pushes a new object made from the table at index 1. It calls the constructor and the setters as a script would, so
/// their checks and retain rules apply.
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

/// Replaces the argument at `index` with the result of `convert`, which runs protected with the argument at index 1.
template <class Convert>
void replaceArgument(lua_State* state, int index, Convert convert) {
    // The nested calls of `convert` reset `baseCall`, so it is saved and restored.
    RunningCallback* running = RunningCallback::current();
    const auto* baseCall = running ? running->baseCall : nullptr;
    lua_pushvalue(state, index);
    try {
        protect(state, 1, 1, convert);
    } catch (const LuaError&) {
        // A setter that C called reports no script position. Rethrowing the text adds the position of the outer call.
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
