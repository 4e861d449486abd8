#include "host/Native.hpp"

#include <LuaGlue/Pointers.hpp>
#include <LuaGlue/Values/Codecs.hpp>
#include <LuaGlue/Values/StateView.hpp>

#include "host/Operation.hpp"
#include "host/Types.hpp"
#include "objects/HostLoans.hpp"
#include "objects/Links.hpp"
#include "objects/References.hpp"

#include <stdexcept>

namespace lua_glue {
namespace host {
namespace {

detail::RegistryKey valueFieldsKey;

/// The object of `value` as the class whose TypeName is `type`, or null.
void* objectAs(lua_State* state, const detail::Resolved& value, std::string_view type) {
    if (type.empty()) return value.object;
    const detail::Class* wanted = findClass(detail::World::of(state), detail::keyOfName(type));
    return wanted ? value.as(wanted->id) : nullptr;
}

/// Asks each external resolver about the value on top of the stack, and returns the first result that is not null.
/// `member` selects the pointer resolvers or the owner resolvers.
template <class Result, class Member>
Result askResolvers(Operation& operation, std::string_view type, Member member) {
    const auto& resolvers = detail::HostTypes::of(detail::World::of(operation.state())).resolvers;
    Result answer{};
    // NOLINTNEXTLINE(modernize-loop-convert): a resolver may add another
    for (std::size_t i = 0; i < resolvers.size() && !answer; ++i) {
        const auto resolver = resolvers[i].*member;
        if (!resolver) continue;
        lua_pushvalue(operation.state(), -1);
        operation.protect(1, 0, [&](lua_State* inner) { answer = resolver(inner, 1, type); });
    }
    return answer;
}

Table tableOf(Operation& operation, const detail::Class* type) {
    operation.reserve();
    operation.protect(0, 1,
                      [&](lua_State* inner) { type ? detail::pushClassTable(inner, type->id) : lua_pushnil(inner); });
    return operation.capture(-1);
}

}  // namespace

void keepAlive(lua_State* state, int dependent, int owner) {
    reserveStack(state, LUA_MINSTACK);
    const detail::Resolved kept = detail::resolve(state, owner);
    if (kept.control && (kept.control->flags & detail::Control::CallbackLoans) != 0)
        kept.reject("is only lent to a callback, so it cannot be kept");
    if (lua_isnil(state, dependent) || lua_isnil(state, owner)) return;
    if (const detail::Resolved holder = detail::resolve(state, dependent); holder.control || holder.fault) {
        const void* identity = kept.object ? kept.object : lua_topointer(state, owner);
        return Call(state, 0, Call::Mode::Protected).retain(dependent, slotFor(identity), owner);
    }
    lua_pushvalue(state, dependent);
    lua_pushvalue(state, owner);
    detail::keepWhileReachable(state);
}

void revoke(StateRef state, const void* object, std::size_t size, StoredPointers pointers) {
    try {
        Operation operation(state);
        if (const auto lent = operation.store().hostLoans.lock())
            detail::revoke(*lent, object, size, pointers == StoredPointers::Cleared);
        operation.reserve();
        detail::World* world = detail::World::find(operation.state());
        if (world) detail::endNativeReferences(operation.state(), *world, object, size);
    } catch (const std::runtime_error&) {
        if (state.isLive()) throw;  // If the state has shut down, all loans have ended anyway.
    }
}

CallLoan::CallLoan(StateRef state, const void* object) : state_(state), object_(object) {
    if (!object) return;
    Operation operation(state);
    operation.reserve();
    if (detail::findHostLoan(detail::World::of(operation.state()), object)) object_ = nullptr;
}

CallLoan::~CallLoan() {
    if (!object_) return;
    try {
        const Operation operation(state_);
        if (const auto lent = operation.store().hostLoans.lock()) detail::endLoanAt(*lent, object_);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a shutdown takes everything back
    }
}

}  // namespace host

void* NativePointer(lua_State* state, int index, std::string_view type) {
    return host::performOn(state, index, [&](host::Operation& operation, int pushed) {
        const detail::Resolved value = detail::resolve(operation.state(), pushed);
        if (value.form) return host::objectAs(operation.state(), value, type);
        return host::askResolvers<void*>(operation, type, &std::pair<PointerResolver, OwnerResolver>::first);
    });
}

std::shared_ptr<void> NativeSharedOwner(lua_State* state, int index, std::string_view type) {
    using Owner = std::shared_ptr<void>;
    return host::performOn(state, index, [&](host::Operation& operation, int pushed) -> Owner {
        lua_State* main = operation.state();
        const detail::Resolved value = detail::resolve(main, pushed);
        if (!value.form)
            return host::askResolvers<Owner>(operation, type, &std::pair<PointerResolver, OwnerResolver>::second);
        void* object = host::objectAs(main, value, type);
        if (!object || !value.control) return nullptr;
        if (detail::matchShared(main, pushed, value.form->id, false, nullptr) != Match::None) {
            return {detail::share(main, pushed, value.form->id), object};
        }
        const auto attached = detail::attachedOwner(*value.control);
        return attached ? Owner(attached, object) : nullptr;
    });
}

bool NativeIsConst(lua_State* state, int index) {
    return host::performOn(state, index, [](host::Operation& operation, int pushed) {
        const detail::Form* form = detail::formOf(operation.state(), pushed);
        return form && form->readOnly;
    });
}

Table NativeTypeTable(lua_State* state, int index) {
    return host::performOn(state, index, [](host::Operation& operation, int pushed) {
        const detail::Form* form = detail::formOf(operation.state(), pushed);
        return host::tableOf(operation, form ? form->type : nullptr);
    });
}

Table NativeTypeTable(lua_State* state, std::string_view type) {
    return host::perform(host::stateOf(state), [&](host::Operation& operation) {
        operation.reserve();
        return host::tableOf(operation, host::findClass(detail::World::of(operation.state()), detail::keyOfName(type)));
    });
}

void RegisterExternalResolver(lua_State* state, PointerResolver pointer, OwnerResolver owner) {
    host::perform(host::stateOf(state), [&](host::Operation& operation) {
        operation.reserve();
        detail::HostTypes::of(detail::World::of(operation.state())).resolvers.emplace_back(pointer, owner);
    });
}

void RetainDependency(lua_State* state, int dependent, int owner) {
    const Object kept(state, owner);
    host::performOn(state, dependent, [&](host::Operation& operation, int pushed) {
        operation.push(kept);
        host::keepAlive(operation.state(), pushed, pushed + 1);
    });
}

void AttachSharedOwner(lua_State* state, int index, std::shared_ptr<void> owner) {
    host::performOn(state, index, [&](host::Operation& operation, int pushed) {
        const detail::Resolved value = detail::resolve(operation.state(), pushed);
        if (value.fault) value.reject(value.fault);
        if (!value.control)
            throw std::invalid_argument(
                "an owner can be attached only to an object that was pushed by pointer, or is a resource");
        detail::attachOwner(*value.control, std::move(owner));
    });
}

Table ScriptFields(const Object& userdata) {
    return host::perform(userdata, [&](host::Operation& operation) {
        lua_State* state = operation.state();
        if (userdata.get_type() != Type::Userdata) fail("expected userdata, got %s", host::nameOf(userdata.get_type()));
        const int pushed = operation.reserve(LUA_MINSTACK) + 1;
        operation.push(userdata);
        const detail::Resolved value = detail::resolve(state, pushed);
        if (value.fault) value.reject(value.fault);
        if (!value.control) {
            operation.protect(1, 1, [](lua_State* inner) {
                detail::pushRegistryTable(inner, &host::valueFieldsKey, "k");
                lua_pushvalue(inner, 1);
                detail::pushInnerTable(inner);
            });
            return operation.capture(-1);
        }
        if ((value.control->flags & detail::Control::CallbackLoans) != 0)
            value.reject("is only lent to a callback, so it has no fields");

        // Fields are keyed by address and class, because one control block serves many userdata, for the object and for
        // its members.
        const detail::Use use(value.control);
        const std::string key = "fields" + slotFor(value.object) + slotFor(static_cast<lua_Integer>(value.form->id));
        if (std::shared_ptr<void>* lentFields = detail::fieldsOfHostLoan(*value.control)) {
            if (!*lentFields) *lentFields = std::make_shared<Object>(host::makeTable(operation.reference(), 0, 1, {}));
            operation.push(*static_cast<const Object*>(lentFields->get()));
        } else {
            detail::pushOwnerAt(state, pushed);
            operation.protect(1, 1, [&](lua_State* inner) { detail::pushAnchorTable(inner, 1, *value.control); });
        }
        operation.protect(1, 1, [&](lua_State* inner) {
            lua_pushlstring(inner, key.data(), key.size());
            detail::pushInnerTable(inner);
        });
        return operation.capture(-1);
    });
}

}  // namespace lua_glue
