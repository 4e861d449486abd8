// Decides what keeps the arguments of a registered callable alive. docs/registration.md lists the defaults.

#include "host/Native.hpp"
#include "objects/Links.hpp"
#include "registration/Overloads.hpp"

namespace lua_glue::host {
namespace {

bool isKeepable(const detail::Resolved& value) noexcept {
    return value.control && (value.control->flags & detail::Control::CallbackLoans) == 0;
}

/// Makes a new object retain what it may point at: a constructor's object arguments, any function's pointer arguments,
/// and the targets of an argument of its own class.
void linkNewObject(Call& call, Callable& callable, int result) {
    lua_State* state = call.state();
    const detail::Resolved made = detail::resolve(state, result);
    if (!made.control) return;
    const bool isConstructor = callable.role == Role::Constructor;
    const bool keepsPointers =
        isConstructor || !(made.form->type->hasValueSemantics() || callable.binding->options.borrows);
    for (int index = 1; index <= call.count(); ++index) {
        const ParameterInfo& info = callable.signature.parameters[index - 1];
        if (info.holdsPointers && keepsPointers) retainEach(call, result, index);
        const detail::Resolved source = info.native ? detail::resolve(state, index) : detail::Resolved{};
        if (!source.form || source.control == made.control) continue;
        const Parameter& parameter = callable.parameters()[index - 1];
        if (parameter.nullable && keepsPointers) {
            isKeepable(source) ? detail::retainWithLinks(state, result, index) : keepAlive(state, result, index);
        } else if (isKeepable(source) && (isConstructor || source.form->id == made.form->id)) {
            const bool isCopiedByType = parameter.id == made.form->id || source.form->type->hasValueSemantics();
            const bool isCopied = !isConstructor || info.isCopied || (isCopiedByType && !parameter.writable);
            isCopied ? linkCopy(call, result, index) : detail::retainWithLinks(state, result, index);
        }
    }
}

/// Applies one pair of `keep_alive`. `holder` and `kept` are stack indices.
void keepArgument(Call& call, const Signature& signature, int holder, int kept) {
    const bool isList = kept <= call.count() && signature.parameters[kept - 1].holdsPointers;
    isList&& detail::resolve(call.state(), holder).control ? retainEach(call, holder, kept)
                                                           : keepAlive(call.state(), holder, kept);
}

/// Makes `receiver` retain the objects in a setter's list. Returns the slots of the earlier lists, which are to be
/// released once the setter has succeeded.
std::vector<std::string> retainAssignedList(Call& call, Callable& setter, int receiver) {
    const detail::Holder holder = detail::Holder::push(call.state(), receiver);
    lua_pop(call.state(), 1);
    const std::string prefix = holder.prefix + slotFor(&setter);
    const auto& links = holder.control.links;
    std::vector<std::string> earlier;
    for (auto link = links.lower_bound(prefix); link != links.end() && link->first.starts_with(prefix); ++link) {
        earlier.push_back(link->first.substr(holder.prefix.size()));
    }
    retainEach(call, receiver, call.count(), slotFor(&setter) + slotFor(++setter.assignments));
    return earlier;
}

void retainAssignedObject(Call& call, Callable& setter, int receiver) {
    const int given = call.count();
    const detail::Resolved value = detail::resolve(call.state(), given);
    if (!value.form && !lua_isnil(call.state(), given)) return;
    // A setter that takes a value, such as a vector, by reference is assumed to copy it.
    const bool isKept =
        setter.parameters()[given - 1].nullable || (isKeepable(value) && !value.form->type->hasValueSemantics());
    if (isKept) call.retain(receiver, slotFor(&setter), given);
}

}  // namespace

void linkCopy(Call& call, int copy, int source) {
    const bool hasSameClass = detail::formOf(call.state(), copy)->id == detail::formOf(call.state(), source)->id;
    hasSameClass ? call.inherit(copy, source) : detail::retainWithLinks(call.state(), copy, source, true);
}

int invokeAndLink(Call& call, Callable& callable) {
    lua_State* state = call.state();
    const Signature& signature = callable.signature;
    const BindingOptions& options = callable.binding->options;
    const int given = call.count();
    const ParameterInfo* assigned =
        callable.role == Role::Setter && given == signature.count ? &signature.parameters[given - 1] : nullptr;
    const int receiver = given == 1 ? theState : 1;

    // Links between arguments are made before the call, so running out of memory cannot leave a stored pointer
    // unprotected.
    std::vector<std::string> released;
    if (assigned && assigned->parameter.nullable) call.requireRetainable(given);
    if (assigned && assigned->holdsPointers) released = retainAssignedList(call, callable, receiver);
    for (const auto& [holder, kept] : options.keep_alive) {
        if (kept == 0 || kept > given) continue;
        if (signature.parameters[kept - 1].native) call.requireRetainable(kept);
        if (holder != 0 && holder <= given) keepArgument(call, signature, holder, kept);
    }
    for (int index = 2; options.releases && index <= given; ++index) {
        if (const void* object = detail::resolve(state, index).object) released.push_back(slotFor(object));
    }

    const int results = signature.invoke(call, callable.binding->callable.get(), options.policy);
    reserveStack(state, LUA_MINSTACK);
    const int result = lua_gettop(state) - results + 1;
    if (assigned && assigned->native) retainAssignedObject(call, callable, receiver);
    for (const std::string& slot : released) call.release(receiver, slot);
    if (results == 0) return 0;
    if (signature.returnsNewObject) linkNewObject(call, callable, result);
    for (const auto& [holder, kept] : options.keep_alive) {
        if ((holder == 0) == (kept == 0) || holder > given || kept > given) continue;
        keepArgument(call, signature, holder == 0 ? result : holder, kept == 0 ? result : kept);
    }
    return results;
}

}  // namespace lua_glue::host
