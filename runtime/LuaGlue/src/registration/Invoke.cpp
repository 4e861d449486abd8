// Runs a registered callable: fills in its defaults, keeps its arguments open, and finds the owner of its result.
//
// A callable may run Lua code that uses the callable's own arguments, as an engine's `update` does. So the arguments'
// handles are kept open, but the objects are not marked busy.

#include <LuaGlue/Dispatch.hpp>

#include "calls/Arguments.hpp"
#include "host/Types.hpp"
#include "objects/HostLoans.hpp"
#include "registration/Overloads.hpp"

namespace lua_glue::host {
namespace {

/// Keeps a callable's Binding alive during a call, even if Lua finalizes the function meanwhile.
class RunningCall {
public:
    explicit RunningCall(Callable& callable) : callable_(callable) {
        if (LUAGLUE_RARELY(callable.isCollected)) fail("it has been collected");
        ++callable.running;
    }
    RunningCall(const RunningCall&) = delete;
    RunningCall& operator=(const RunningCall&) = delete;
    ~RunningCall() {
        if (--callable_.running == 0 && callable_.isCollected) releaseBinding(callable_);
    }

private:
    Callable& callable_;
};

LUAGLUE_NOINLINE int invokeWithOptions(Call& call, Callable& callable) {
    const Signature& signature = callable.signature;
    const Binding& binding = *callable.binding;
    const int firstDefault = signature.count - static_cast<int>(binding.defaults.size());
    std::vector<Erased> defaults;
    for (int i = call.count(); i < signature.count; ++i) {
        const Default* given =
            i >= firstDefault ? &binding.defaults[static_cast<std::size_t>(i - firstDefault)] : nullptr;
        const Filler fill = given ? given->fill : signature.parameters[i].fillOmitted;
        if (Erased value = fill(given ? given->source.get() : nullptr, call.slot(i + 1)))
            defaults.push_back(std::move(value));
    }
    if (callable.linksObjects) return invokeAndLink(call, callable);
    return signature.invoke(call, binding.callable.get(), binding.options.policy);
}

LUAGLUE_INLINE int invokeCallable(Call& call, Callable& callable) {
    const RunningCall running(callable);
    if (callable.linksObjects || call.count() != callable.signature.count) return invokeWithOptions(call, callable);
    return callable.signature.invoke(call, callable.binding->callable.get(), callable.binding->options.policy);
}

/// Decodes an object argument that `decodeExact` does not handle, such as a reference or a bare value. Returns false if
/// the argument needs the checks of the general path.
LUAGLUE_NOINLINE bool decodeOtherStorage(lua_State* state, int index, const Parameter& parameter, detail::Slot& slot,
                                         detail::OpenHandles& open) noexcept {
    const detail::Resolved value = detail::resolve(state, index);
    slot.pointer = value.as(parameter.id);
    if (!slot.pointer || (parameter.writable && value.form->readOnly) || value.isOverwritten()) return false;
    if (!value.control) return true;
    if ((value.control->busy | value.control->flags) != 0) return false;
    open.add(*static_cast<detail::Handle*>(value.memory), value.reference() != nullptr);
    return true;
}

/// Decodes an argument on the fast path, and keeps its handle open. Returns false if it needs the general path.
LUAGLUE_INLINE bool decodeArgument(Call& call, int index, const Parameter& parameter,
                                   detail::OpenHandles& open) noexcept {
    const detail::Value& argument = detail::frameOf(call.state())[index];
    detail::Slot& slot = call.slot(index);
    if (argument.tag == detail::Tag::Userdata) {
        if (parameter.kind != Kind::Object && parameter.kind != Kind::Value) return false;
        if (!detail::decodeExact<Kind::Object>(argument, parameter, slot))
            return decodeOtherStorage(call.state(), index, parameter, slot, open);
        open.add(*static_cast<detail::Handle*>(detail::memoryOf(argument)), false);
        return true;
    }
    if (parameter.kind == Kind::Number) return detail::decodeExact<Kind::Number>(argument, parameter, slot);
    if (parameter.kind == Kind::Integer) return detail::decodeExact<Kind::Integer>(argument, parameter, slot);
    return parameter.kind == Kind::Boolean && detail::decodeExact<Kind::Boolean>(argument, parameter, slot);
}

/// The overload that takes `count` arguments, or null unless there is exactly one.
LUAGLUE_INLINE const Overload* onlyOverloadFor(OverloadSet& set, std::ptrdiff_t count) noexcept {
    if (set.overloads()->count == count && (set.overloads()->flags & Overload::Last) != 0) return set.overloads();
    const Overload* found = nullptr;
    for (const Overload* overload = set.overloads();; ++overload) {
        if (detail::takes(*overload, static_cast<int>(count)) && std::exchange(found, overload)) return nullptr;
        if ((overload->flags & Overload::Last) != 0) return found;
    }
}

/// Whether `address` lies in an argument that exists only during the call: a default, or a converted temporary.
bool isInTemporary(Call& call, const void* address) {
    const Callable& callable = Callable::of(*call.overload());
    for (int index = 1; index <= callable.signature.count; ++index) {
        const ParameterInfo& info = callable.signature.parameters[index - 1];
        if (!info.native || info.parameter.nullable ||
            !detail::isWithin(address, call.slot(index).pointer, info.native->size))
            continue;
        if (index > call.count() || !detail::resolve(call.state(), index).contains(address)) return true;
    }
    return false;
}

bool hasObjectArgument(Call& call) noexcept {
    for (int index = 1; index <= call.count(); ++index) {
        if (detail::resolve(call.state(), index).control) return true;
    }
    return false;
}

bool isKeptByArgument(Call& call, const void* address) {
    for (int index = 1; index <= call.count(); ++index) {
        const detail::Resolved value = detail::resolve(call.state(), index);
        if (value.contains(address) || (value.control && value.control->linkAround(address))) return true;
    }
    return false;
}

}  // namespace

void releaseBinding(Callable& callable) noexcept {
    callable.isCollected = true;
    if (callable.running == 0) delete std::exchange(callable.binding, nullptr);
}

int runCallable(Call& call) {
    const Overload& overload = *call.overload();
    detail::OpenHandles open;
    for (int index = 1; index <= overload.count; ++index) {
        const Parameter& parameter = overload.parameters[index - 1];
        if (parameter.kind != Kind::Object && parameter.kind != Kind::Value) continue;
        // Resolved again, because converting a later argument may have run Lua code through a codec.
        const detail::Resolved value = detail::resolve(call.state(), index);
        if (value.fault) value.reject(value.fault);
        if (void* object = value.as(parameter.id)) call.slot(index).pointer = object;
        if (value.control) open.add(*static_cast<detail::Handle*>(value.memory), value.reference() != nullptr);
    }
    return invokeCallable(call, Callable::of(overload));
}

int callOverloads(lua_State* state, OverloadSet& set) {
    if (LUAGLUE_RARELY(!set.isResolved)) resolveClasses(state, set);
    const Overload* overload = onlyOverloadFor(set, detail::fastPathArgumentCount(state));
    if (!overload) return dispatch(state, set.overloads());
    bool hasFailed = false;
    try {
        Call call(state, overload->count, Call::Mode::FastPath, overload);
        detail::OpenHandles open;
        const int count = overload->count;
        int index = 1;
        while (index <= count && decodeArgument(call, index, overload->parameters[index - 1], open)) ++index;
        if (index > count) return invokeCallable(call, Callable::of(*overload));
    } catch (...) {
        detail::pushException(state, overload->signature);
        hasFailed = true;
    }
    return hasFailed ? detail::raise(state) : dispatch(state, set.overloads());
}

void pushReturned(Call& call, const Input& pointer, bool isReference, ReturnPolicy policy,
                  void (*copy)(lua_State*, void*)) {
    lua_State* state = call.state();
    reserveStack(state, LUA_MINSTACK);
    if (pointer.kind == Input::Kind::Nil) return lua_pushnil(state);
    detail::World& world = detail::World::of(state);
    const detail::Class& type = classOf(world, *pointer.type);
    void* object = const_cast<void*>(pointer.data);
    const bool readOnly = pointer.kind == Input::Kind::ConstPointer;

    const bool isConstantValue =
        policy == ReturnPolicy::Automatic && isReference && readOnly && copy && type.hasValueSemantics();
    if (isConstantValue || policy == ReturnPolicy::Copy || policy == ReturnPolicy::Move ||
        isInTemporary(call, object)) {
        if (!copy) fail("the %s that it returns would have to be copied, and cannot be", type.path);
        Input copied = inputOf(Input::Kind::Custom, object);
        copied.push = copy;
        pushOnto(state, copied);
        // The copy points at the same objects as the original, so it retains them too.
        const bool isPart = call.count() != 0 && detail::resolve(state, 1).contains(object);
        if (isPart && !type.hasValueSemantics()) linkCopy(call, lua_gettop(state), 1);
    } else if (isKeptByArgument(call, object) || (policy == ReturnPolicy::Automatic && hasObjectArgument(call))) {
        call.pushReference(type.id, object, readOnly);
    } else {
        detail::pushHostLoan(state, world, type, object, readOnly,
                             policy != ReturnPolicy::Reference && call.count() != 0 ? 1 : 0);
    }
}

int finishDataMember(Call& call, DataMember member) {
    lua_State* state = call.state();
    const TypeId id = classOf(state, *member.type).id;
    if (!member.isAssigned) {
        call.pushReference(id, const_cast<void*>(member.address), detail::formOf(state, 1)->readOnly);
        return 1;
    }
    if (detail::resolve(state, 2).control) call.inherit(1, id, member.address, 2);
    return 0;
}

}  // namespace lua_glue::host
