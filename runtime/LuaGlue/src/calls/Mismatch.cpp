#include "calls/Mismatch.hpp"

#include <algorithm>
#include <cstring>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>

namespace lua_glue::detail {
namespace {

/// How the script wrote the call.
enum class Syntax : std::uint8_t { Function, Method, Operator, Field };

Syntax syntaxOfCall(lua_State* state) {
    // The metamethods of Fields.cpp are recognized by their upvalues, since Lua has no name for a function that C
    // called.
    if (lua_istable(state, lua_upvalueindex(1)) && lua_islightuserdata(state, lua_upvalueindex(2)))
        return Syntax::Field;
    lua_Debug frame;
    if (lua_getstack(state, 0, &frame) == 0 || lua_getinfo(state, "n", &frame) == 0) return Syntax::Function;
    if (std::strcmp(frame.namewhat, "method") == 0) return Syntax::Method;
    if (std::strcmp(frame.namewhat, "metamethod") != 0) return Syntax::Function;
    return std::string_view(frame.name).ends_with("index") ? Syntax::Field : Syntax::Operator;
}

bool namesSelf(const Overload& overload) { return std::strstr(overload.signature, "(self: ") != nullptr; }

std::string shortName(const Overload& overload) {
    const std::string_view path(overload.signature, std::strcspn(overload.signature, "("));
    return std::string(path.substr(path.rfind('.') + 1));
}

/// Why one overload rejects the call.
struct Refusal {
    int index = 0;  ///< The number of the first argument that does not match, or 0.
    std::string cause;

    /// The TYPE in "expected TYPE, got ...". Empty for any other cause, which means that the type was right and the
    /// value was not.
    [[nodiscard]] std::string expectedType() const {
        constexpr std::string_view start = "expected ";
        const std::size_t end = cause.find(", got ");
        return cause.starts_with(start) && end != std::string::npos ? cause.substr(start.size(), end - start.size())
                                                                    : "";
    }

    /// Ranks how likely the script meant this overload: first by how many arguments match, then by whether the rejected
    /// one has the right type.
    [[nodiscard]] std::pair<int, bool> closeness() const { return {index, expectedType().empty()}; }
};

/// The type that the signature declares for argument `index`. Empty if the signature names no parameters.
std::string_view declaredType(const Overload& overload, int index) {
    std::string_view rest = overload.signature;
    for (int passed = 0; passed < index; ++passed) {
        const std::size_t colon = rest.find(": ");
        if (colon == std::string_view::npos) return {};
        rest.remove_prefix(colon + 2);
    }
    return rest.substr(0, rest.find_first_of(",)"));
}

Refusal refusalOf(lua_State* state, const Overload& overload) {
    Fit fit;
    Why why;
    Refusal refusal{fitArguments(state, overload, fit, &why), why.text};
    // Only the signature has an enum's name. Signatures with a function type are skipped, since its colons would
    // confuse `declaredType`.
    if (refusal.index != 0 && refusal.expectedType() == "integer" && !std::strstr(overload.signature, "fun(")) {
        const std::string_view type = declaredType(overload, refusal.index);
        const bool isEnum = type.find('.') != std::string_view::npos;
        if (isEnum) refusal.cause.replace(std::strlen("expected "), std::strlen("integer"), type);
    }
    return refusal;
}

/// The refusal of the closest overload that takes `count` arguments. Its index is 0 if there is no such overload.
Refusal closestRefusal(lua_State* state, std::span<const Overload> overloads, int count) {
    Refusal closest;
    std::set<std::string> types;
    for (const Overload& overload : overloads) {
        if (!takes(overload, count)) continue;
        const Refusal refusal = refusalOf(state, overload);
        if (refusal.closeness() > closest.closeness()) {
            closest = refusal;
            types.clear();
        }
        if (refusal.closeness() == closest.closeness()) types.insert(refusal.expectedType());
    }
    if (types.contains("string or table")) {
        types.erase("string");
        types.erase("table");
    }
    const bool isOfWrongType = !closest.expectedType().empty();
    if (isOfWrongType) {
        std::string all;
        for (const std::string& type : types) all += (all.empty() ? "" : " or ") + type;
        closest.cause = "expected " + all + closest.cause.substr(closest.cause.find(", got "));
    }
    // Does not blame an argument that a shorter overload accepts. In `draw(sprite, 10, 20)`, the error is the 10.
    for (const Overload& shorter : overloads) {
        if (!isOfWrongType || shorter.count >= count) continue;
        Refusal refusal = refusalOf(state, shorter);
        if (refusal.index == 0) {
            refusal = {shorter.count + 1, std::string("unexpected ") + typeNameOf(state, shorter.count + 1)};
        }
        if (refusal.index > closest.index) closest = refusal;
    }
    return closest;
}

/// Why no overload of a method accepts its receiver, regardless of the other arguments. Empty if one accepts it.
std::string faultOfReceiver(lua_State* state, std::span<const Overload> overloads, int count, Syntax syntax) {
    if (syntax == Syntax::Operator || !std::all_of(overloads.begin(), overloads.end(), namesSelf)) return "";
    Refusal refusal{1, count == 0 ? "expected an object, got nothing" : ""};
    for (Overload receiverOnly : overloads.first(count == 0 ? 0 : overloads.size())) {
        receiverOnly.count = 1;
        refusal = refusalOf(state, receiverOnly);
        if (refusal.index == 0) return "";
    }
    if (refusal.expectedType().empty()) return refusal.cause;
    std::string cause = "self: " + refusal.cause.substr(0, refusal.cause.find(';'));
    if (syntax != Syntax::Function) return cause;
    return "call a method with ':', as in object:" + shortName(overloads.front()) + "(...); " + cause;
}

std::string wrongCount(std::span<const Overload> overloads, int count, int hidden) {
    std::set<int> counts;
    for (const Overload& overload : overloads) counts.insert(std::max(overload.count - hidden, 0));
    std::string text = "takes ";
    for (const int taken : counts) {
        text += (taken == *counts.begin() ? "" : taken == *counts.rbegin() ? " or " : ", ") + std::to_string(taken);
    }
    if (std::any_of(overloads.begin(), overloads.end(), [](auto& it) { return takes(it, maxArguments + 1); })) {
        text += " or more";
    }
    return text + (text == "takes 1" ? " argument" : " arguments") + ", got " + std::to_string(count - hidden);
}

std::string causeOf(lua_State* state, std::span<const Overload> overloads, int count, Syntax syntax) {
    const int hidden = syntax == Syntax::Method ? 1 : 0;
    if (hidden == 1 && lua_istable(state, 1) && std::none_of(overloads.begin(), overloads.end(), namesSelf)) {
        const Overload& first = overloads.front();
        return "it is no method, so call it with '.', as in " +
               std::string(first.signature, std::strcspn(first.signature, "(")) + "(...)";
    }
    const Refusal refusal = closestRefusal(state, overloads, count);
    if (refusal.index == 0) return wrongCount(overloads, count, hidden);
    if (syntax == Syntax::Field) return refusal.cause;
    if (syntax == Syntax::Operator) return "operand " + std::to_string(refusal.index) + ": " + refusal.cause;
    const int typed = refusal.index - hidden;
    return (typed == 0 ? "self" : "argument " + std::to_string(typed)) + ": " + refusal.cause;
}

/// Lists the signatures, one on each line. Overloads that differ only in omitted defaults share a line.
std::string signaturesOf(std::span<const Overload> overloads, Syntax syntax) {
    std::string text;
    for (const Overload& overload : overloads) {
        std::string line = "\n  accepts " + std::string(overload.signature);
        if (const std::size_t self = line.find("(self: "); self != std::string::npos && syntax == Syntax::Method) {
            line.erase(self + 1, std::min(line.find(", ", self), line.size() - 3) + 1 - self);
            if (const std::size_t dot = line.rfind('.', self); dot != std::string::npos) line[dot] = ':';
        }
        if (text.find(line) == std::string::npos) text += line;
    }
    return text;
}

}  // namespace

Match expectedClass(Why* why, const Class& type, lua_State* state, int index) noexcept {
    if (!why) return Match::None;
    expected(why, type.path, state, index);
    const bool isNumber = lua_type(state, index) == LUA_TNUMBER;
    char argument[LUA_N2SBUFFSZ] = "value";
    if (isNumber) lua_numbertocstring(state, index, argument);
    const char* joint = "; use";
    for (const Maker& maker : type.makers) {
        const std::string_view from = maker.from;
        if (from != typeNameOf(state, index) && !(isNumber && from == "number")) continue;
        const Why before = *why;
        refuse(why, "%s%s %s(%s)", before.text, std::exchange(joint, " or"), maker.function, argument);
    }
    return Match::None;
}

void failMismatch(lua_State* state, const Overload* function, int count) {
    const std::span<const Overload> overloads = overloadsOf(function);
    const Syntax syntax = syntaxOfCall(state);
    const std::string fault = faultOfReceiver(state, overloads, count, syntax);
    if (!fault.empty()) throw std::invalid_argument(fault);
    const std::string cause = causeOf(state, overloads, count, syntax);
    throw std::invalid_argument(syntax == Syntax::Field ? cause : cause + signaturesOf(overloads, syntax));
}

}  // namespace lua_glue::detail
