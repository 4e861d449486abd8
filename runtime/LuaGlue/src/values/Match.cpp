#include <LuaGlue/Containers.hpp>
#include <LuaGlue/Strings.hpp>

#include "calls/Arguments.hpp"
#include "objects/ContainerViews.hpp"

#include <algorithm>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace lua_glue {

Match refuse(Why* why, const char* format, ...) noexcept {
    if (!why) return Match::None;
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(why->text, sizeof why->text, format, arguments);
    va_end(arguments);
    return Match::None;
}

Match expected(Why* why, const char* type, lua_State* state, int index) noexcept {
    return why ? refuse(why, "expected %s, got %s", type, detail::typeNameOf(state, index)) : Match::None;
}

Match within(Why* why, const char* format, ...) noexcept {
    if (!why) return Match::None;
    const Why cause = *why;
    char place[64];
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    return refuse(why, "%s: %s", place, cause.text);
}

Match matchInteger(lua_State* state, int index, lua_Integer low, lua_Integer high, lua_Integer& value,
                   Why* why) noexcept {
    Match match = Match::Exact;
    int integral = 1;
    if (lua_isinteger(state, index) != 0) {
        value = lua_tointeger(state, index);
    } else if (lua_type(state, index) == LUA_TNUMBER) {
        match = Match::Numeric;
        value = lua_tointegerx(state, index, &integral);
    } else {
        return expected(why, "integer", state, index);
    }
    if (integral == 0) {
        return refuse(why, "%.14g is not an integer from %lld to %lld", lua_tonumber(state, index), low, high);
    }
    return value >= low && value <= high ? match : refuse(why, "%lld is out of range, %lld to %lld", value, low, high);
}

Match matchRounded(lua_State* state, int index, lua_Integer low, lua_Integer high, lua_Integer& value,
                   Why* why) noexcept {
    const Match match = matchInteger(state, index, low, high, value, why);
    if (match != Match::None || lua_type(state, index) != LUA_TNUMBER) return match;
    const lua_Number number = lua_tonumber(state, index);
    const lua_Number nearest = std::round(number);
    if (!(nearest >= static_cast<lua_Number>(low) && nearest <= static_cast<lua_Number>(high))) {
        return refuse(why, "%.14g is out of range, %lld to %lld", number, low, high);
    }
    value = static_cast<lua_Integer>(nearest);
    return Match::Loose;
}

Match matchUnsigned(lua_State* state, int index, lua_Integer& value, Why* why) noexcept {
    const bool isFloat = lua_type(state, index) == LUA_TNUMBER && lua_isinteger(state, index) == 0;
    if (!isFloat) {
        // An overload with a signed parameter must win for a negative number.
        const Match match = matchInteger(state, index, LUA_MININTEGER, LUA_MAXINTEGER, value, why);
        return match == Match::Exact && value < 0 ? Match::Numeric : match;
    }
    const lua_Number number = lua_tonumber(state, index);
    if (!(number >= 0 && number < 0x1p64) || number != std::trunc(number)) {
        return refuse(why, "%.14g is not an unsigned integer of 64 bits", number);
    }
    value = static_cast<lua_Integer>(static_cast<lua_Unsigned>(number));
    return Match::Numeric;
}

bool hasNoNegative(lua_State* state, int index, Why* why) {
    if (lua_type(state, index) == LUA_TNUMBER && lua_tonumber(state, index) < 0) {
        refuse(why, "%.14g is out of range: a size is not negative", lua_tonumber(state, index));
        return false;
    }
    detail::unwrapView(state, index);
    if (!lua_istable(state, index)) return true;
    index = lua_absindex(state, index);
    reserveStack(state, 2);
    for (lua_pushnil(state); lua_next(state, index) != 0; lua_pop(state, 1)) {
        if (hasNoNegative(state, -2, why) && hasNoNegative(state, -1, why)) continue;
        lua_pop(state, 2);
        return false;
    }
    return true;
}

Match matchNumber(lua_State* state, int index, Why* why) noexcept {
    if (lua_type(state, index) != LUA_TNUMBER) return expected(why, "number", state, index);
    return lua_isinteger(state, index) != 0 ? Match::Numeric : Match::Exact;
}

Match matchType(lua_State* state, int index, int type, Why* why) noexcept {
    if (type == LUA_TTABLE) detail::unwrapView(state, index);
    return lua_type(state, index) == type ? Match::Exact : expected(why, lua_typename(state, type), state, index);
}

Match matchTerminated(lua_State* state, int index, Why* why) noexcept {
    if (matchType(state, index, LUA_TSTRING, why) == Match::None) return Match::None;
    const bool whole = std::strlen(lua_tostring(state, index)) == lua_rawlen(state, index);
    return whole ? Match::Exact : refuse(why, "the string holds a NUL byte");
}

Match matchSequence(lua_State* state, int index, Matcher element, lua_Unsigned length, Why* why) {
    if (matchType(state, index, LUA_TTABLE, why) == Match::None) return Match::None;
    index = lua_absindex(state, index);
    const lua_Unsigned size = detail::beginSequence(state, index);
    if (length != anyLength && size != length) return refuse(why, "expected %llu elements, got %llu", length, size);
    Match worst = Match::Exact;
    bool endsInNil = false;
    for (lua_Unsigned position = 1; position <= size; ++position) {
        endsInNil = lua_rawgeti(state, index, static_cast<lua_Integer>(position)) == LUA_TNIL;
        worst = std::max(worst, element(state, -1, why));
        lua_pop(state, 1);
        if (worst == Match::None) return within(why, "element %llu", position);
    }
    if (!endsInNil && detail::hasOnlyElements(state, index, size)) return worst;
    return refuse(why, "the table has keys other than 1 to %llu", size);
}

bool detail::hasOnlyElements(lua_State* state, int index, lua_Unsigned size) {
    // Traversal of an array ends with its last element, so the keys are counted only if another key follows it.
    if (size != 0) {
        lua_pushinteger(state, static_cast<lua_Integer>(size));
        if (lua_next(state, index) == 0) return true;
        lua_pop(state, 2);
    }
    lua_Unsigned keys = 0;
    for (lua_pushnil(state); lua_next(state, index) != 0; lua_pop(state, 1)) ++keys;
    return keys <= size;
}

const detail::Table* detail::peekSequence(lua_State* state, int index, std::size_t& length) {
    if (!peekTable(state, index)) return nullptr;
    length = beginSequence(state, index);
    const Table* table = peekTable(state, index);  // A view has been replaced by its table.
    if (length == 0 || length > table->arraySize) return nullptr;
    const bool endsThere =
        std::all_of(table->tags() + length, table->tags() + table->arraySize, [](Tag tag) { return isNil(tag); });
    const auto isUsed = [](const Node& node) { return !isNil(node.tag); };
    return endsThere && std::none_of(table->nodes, table->nodes + table->nodeCount(), isUsed) ? table : nullptr;
}

std::size_t detail::beginSequence(lua_State* state, int index) {
    unwrapView(state, index);
    if (!lua_istable(state, index)) fail("a table changed in use");
    reserveStack(state, LUA_MINSTACK);
    return static_cast<std::size_t>(lua_rawlen(state, index));
}

Match detail::matchEnumerator(lua_State* state, int index, const Enumeration& type, lua_Integer& value,
                              Why* why) noexcept {
    lua_Integer given = 0;
    const Match match = matchInteger(state, index, LUA_MININTEGER, LUA_MAXINTEGER, given, why);
    if (match == Match::None) return match;
    const auto isValid = [&](lua_Integer candidate) {
        value = candidate;
        lua_Integer bits = 0;
        for (const lua_Integer known : type.values) {
            if (known == candidate) return true;
            bits |= known;
        }
        return type.flags && (candidate & ~bits) == 0;
    };
    if (given >= LUA_MININTEGER + type.offset && isValid(given - type.offset)) return match;
    if (type.offset != 0 && isValid(given)) {
        return refuse(
            why, "%lld is not a value of %s, which is shifted in Lua: use its names, or add 0x%llX to C++'s number",
            given, type.path, static_cast<lua_Unsigned>(type.offset));
    }
    return refuse(why, "%lld is not a value of %s", given, type.path);
}

}  // namespace lua_glue
