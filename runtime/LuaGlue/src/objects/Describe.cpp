// Formats value classes for `tostring`.

#include "objects/Describe.hpp"

#include <LuaGlue/Bindings.hpp>

#include "objects/World.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

namespace lua_glue {
namespace {

/// How many elements of an array are shown: all of a 4x4 matrix.
constexpr lua_Unsigned shownElements = 16;

std::array<char, 32> digitsOf(double value) {
    std::array<char, 32> digits{};
    const bool isWhole = value > -1e15 && value < 1e15 && value == static_cast<double>(static_cast<long long>(value));
    std::snprintf(digits.data(), digits.size(), isWhole ? "%.0f" : "%g", value);
    return digits;
}

template <class T>
std::string describeAll(const char* name, const T* components, std::size_t count) {
    std::string text = std::string(name) + "(";
    for (std::size_t i = 0; i < count; ++i) text.append(i != 0 ? ", " : "").append(digitsOf(components[i]).data());
    return text + ")";
}

/// The name of the first enumerator of the enum at `path` that equals `value`. Empty if there is none.
std::string_view enumeratorName(const detail::World& world, std::string_view path, lua_Integer value) noexcept {
    for (const Unit* unit : world.units) {
        for (const Scope& scope : unit->scopes) {
            if (scope.path != path) continue;
            const char* name = scope.enumeratorNames;
            for (const lua_Integer known : scope.enumerators) {
                const std::size_t length = std::strcspn(name, " ");
                if (known == value) return {name, length};
                name += length + 1;
            }
        }
    }
    return {};
}

/// Replaces the value on top of the stack with its text. `enumeration` is the path of its enum, or null.
void replaceByText(lua_State* state, const char* enumeration) {
    const int value = lua_gettop(state);
    luaL_checkstack(state, LUA_MINSTACK, nullptr);
    const detail::World* world = enumeration ? detail::World::find(state) : nullptr;
    const std::string_view name = world ? enumeratorName(*world, enumeration, lua_tointeger(state, value)) : "";
    if (!name.empty()) {
        lua_pushlstring(state, name.data(), name.size());
    } else if (lua_type(state, value) == LUA_TNUMBER && lua_isinteger(state, value) == 0) {
        lua_pushstring(state, digitsOf(lua_tonumber(state, value)).data());
    } else if (lua_istable(state, value)) {
        const lua_Unsigned size = lua_rawlen(state, value);
        lua_pushliteral(state, "{");
        for (lua_Unsigned position = 1; position <= std::min(size, shownElements); ++position) {
            lua_pushstring(state, position == 1 ? "" : ", ");
            lua_rawgeti(state, value, static_cast<lua_Integer>(position));
            replaceByText(state, nullptr);
            lua_concat(state, 3);
        }
        lua_pushstring(state, size > shownElements ? ", ...}" : "}");
        lua_concat(state, 2);
    } else {
        luaL_tolstring(state, value, nullptr);
    }
    lua_replace(state, value);
}

int describeParts(lua_State* state) {
    const auto& type = *static_cast<const detail::Class*>(lua_touserdata(state, lua_upvalueindex(1)));
    // An instance of a template is shown by its Lua name, and any other class by its C++ name.
    const std::string_view name = std::strchr(type.name, '<') ? type.path : type.name;
    lua_settop(state, 1);
    lua_pushfstring(state, "%s(", &name[name.find_last_of(".:") + 1]);
    for (const Part& part : type.parts) {
        const bool isFirst = &part == type.parts.begin();
        lua_pushfstring(state, *part.label != 0 ? "%s%s = " : "%s%s", isFirst ? "" : ", ", part.label);
        if (lua_getfield(state, 1, part.member) == LUA_TFUNCTION) {
            lua_pushvalue(state, 1);
            lua_call(state, 1, 1);
        }
        replaceByText(state, part.enumeration);
        lua_concat(state, 3);
    }
    lua_pushliteral(state, ")");
    lua_concat(state, 2);
    return 1;
}

}  // namespace

std::string describe(const char* name, std::initializer_list<double> components) {
    return describeAll(name, components.begin(), components.size());
}

std::string describe(const char* name, const float* components, std::size_t count) {
    return describeAll(name, components, count);
}

void detail::pushToString(lua_State* state, const Class& type) {
    lua_pushlightuserdata(state, const_cast<Class*>(&type));
    lua_pushcclosure(state, describeParts, 1);
}

}  // namespace lua_glue
