#include "registration/Overloads.hpp"

#include <LuaGlue/Finalizers.hpp>

#include "host/Operation.hpp"
#include "host/Types.hpp"
#include "registration/RegisteredClass.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace lua_glue::host {
namespace {

detail::RegistryKey callableMetatableKey;

/// The lua_CFunction of every registered function. Upvalue 1 is the OverloadSet as light userdata, which is fast to
/// read, and upvalue 2 is its userdata, which keeps it alive.
int callSet(lua_State* state) {
    const bool knowsLayout = detail::layoutIsKnown.load(std::memory_order_relaxed);
    void* set = knowsLayout ? detail::firstUpvalue(state) : lua_touserdata(state, lua_upvalueindex(1));
    return callOverloads(state, *static_cast<OverloadSet*>(set));
}

/// Upvalue 1 is the host's lua_CFunction. It runs in this call frame, so its errors and yields are as without the
/// wrapper.
int callRawFunction(lua_State* state) {
    const lua_CFunction function = lua_tocfunction(state, lua_upvalueindex(1));
    return detail::raisingExceptions(state, nullptr, [&] { return function(state); });
}

int finalizeCallable(lua_State* state) {
    releaseBinding(*static_cast<Callable*>(lua_touserdata(state, 1)));
    return 0;
}

int requiredCount(const Binding& binding) noexcept {
    int required = binding.signature.count - static_cast<int>(binding.defaults.size());
    while (required > 0 && binding.signature.parameters[required - 1].fillOmitted) --required;
    return required;
}

/// The signature as errors show it, such as "name(number, sf.Vector2f?)".
std::string describeSignature(detail::World& world, std::string_view name, const Binding& binding) {
    const Signature& signature = binding.signature;
    const int required = requiredCount(binding);
    std::string text = std::string(name) + "(";
    for (int i = 0; i < signature.count; ++i) {
        const ParameterInfo& info = signature.parameters[i];
        const detail::Class* type = info.native ? findClass(world, info.native->key) : nullptr;
        text.append(i != 0 ? ", " : "").append(type ? type->path : (info.native ? info.native->name : info.name));
        if (i >= required || info.fillOmitted || info.parameter.nullable) text += '?';
    }
    if (signature.isVariadic) text += signature.count != 0 ? ", ..." : "...";
    return text + ")" + (binding.options.doc.empty() ? "" : " -- " + binding.options.doc);
}

bool haveSameParameters(const Signature& left, const Signature& right) noexcept {
    const auto isSame = [](const ParameterInfo& one, const ParameterInfo& other) {
        const Parameter& a = one.parameter;
        const Parameter& b = other.parameter;
        return a.kind == b.kind && a.writable == b.writable && a.nullable == b.nullable && a.low == b.low &&
               a.high == b.high && a.conversion == b.conversion &&
               (!one.native || one.native->key == other.native->key);
    };
    return left.isVariadic == right.isVariadic && std::equal(left.parameters, left.parameters + left.count,
                                                             right.parameters, right.parameters + right.count, isSame);
}

/// Pushes a new Callable userdata. It takes ownership of `binding` only after the last step that can fail. May raise a
/// Lua error.
void pushNewCallable(lua_State* state, std::unique_ptr<Binding>& binding, const std::string& text, Role role) {
    if (detail::isRunningFinalizer(state)) fail("a finalizer cannot make a C++ function");
    const Signature& signature = binding->signature;
    const std::size_t size =
        sizeof(Callable) + sizeof(Parameter) * static_cast<std::size_t>(signature.count) + text.size() + 1;
    Callable& callable =
        *new (lua_newuserdatauv(state, size, 0)) Callable{nullptr, signature, role, requiredCount(*binding)};
    bool takesObjects = false;
    for (int i = 0; i < signature.count; ++i) {
        new (callable.parameters() + i) Parameter(signature.parameters[i].parameter);
        takesObjects = takesObjects || signature.parameters[i].native || signature.parameters[i].holdsPointers;
    }
    std::memcpy(callable.text(), text.c_str(), text.size() + 1);
    callable.linksObjects = !binding->options.keep_alive.empty() || binding->options.releases ||
                            (takesObjects && (role == Role::Setter || signature.returnsNewObject));
    detail::pushRegistryTable(state, &callableMetatableKey);
    lua_pushcfunction(state, finalizeCallable);
    lua_setfield(state, -2, "__gc");
    lua_setmetatable(state, -2);
    callable.binding = binding.release();
}

Callable& callableAt(lua_State* state, int index) { return *static_cast<Callable*>(lua_touserdata(state, index)); }

/// Pushes a Lua function whose overloads are the Callables that fill the stack. May raise a Lua error.
void pushOverloadSet(lua_State* state) {
    const int count = lua_gettop(state);
    std::size_t overloadCount = 0;
    for (int index = 1; index <= count; ++index) {
        overloadCount +=
            static_cast<std::size_t>(callableAt(state, index).signature.count - callableAt(state, index).required) + 1;
    }
    auto& set = *new (lua_newuserdatauv(state, sizeof(OverloadSet) + sizeof(Overload) * overloadCount, count))
                    OverloadSet{count};
    Overload* overload = set.overloads();
    for (int index = 1; index <= count; ++index) {
        Callable& callable = callableAt(state, index);
        const Signature& signature = callable.signature;
        for (int given = callable.required; given <= signature.count; ++given) {
            const bool takesMore = given == signature.count && (signature.isVariadic || callable.role == Role::Unary);
            const int flags =
                (takesMore ? Overload::Variadic : 0) | (callable.role == Role::Equality ? Overload::Equality : 0);
            new (overload++) Overload{runCallable, callable.parameters(), callable.text(),
                                      static_cast<std::uint8_t>(given), static_cast<std::uint8_t>(flags)};
        }
        lua_pushvalue(state, index);
        lua_setiuservalue(state, -2, index);
    }
    overload[-1].flags |= Overload::Last;
    lua_pushlightuserdata(state, &set);
    lua_insert(state, -2);
    lua_pushcclosure(state, callSet, 2);
}

/// Replaces the function at index 1, the only value on the stack, with its Callables, leaving out any that has the same
/// parameters as `added`.
void unpackCallables(lua_State* state, const Signature& added) {
    if (lua_tocfunction(state, 1) == callSet) {
        lua_getupvalue(state, 1, 2);
        lua_replace(state, 1);
        const int count = static_cast<OverloadSet*>(lua_touserdata(state, 1))->callableCount;
        luaL_checkstack(state, count + LUA_MINSTACK, nullptr);
        for (int index = 1; index <= count; ++index) {
            lua_getiuservalue(state, 1, index);
            if (haveSameParameters(callableAt(state, -1).signature, added)) lua_pop(state, 1);
        }
    }
    lua_remove(state, 1);
}

bool derivesFrom(const detail::World& world, TypeId derived, TypeId base) {
    const List<Base> bases = world.classOf(derived).bases;
    return std::any_of(bases.begin(), bases.end(),
                       [&](const Base& each) { return each.id == base || derivesFrom(world, each.id, base); });
}

/// Whether `overload` is more specific than `other`: some parameter's class derives from the other's, and none the
/// other way round.
bool isNarrower(const detail::World& world, const Overload& overload, const Overload& other) {
    bool isFound = false;
    for (int i = 0; overload.count == other.count && i < overload.count; ++i) {
        const TypeId own = overload.parameters[i].id;
        const TypeId others = other.parameters[i].id;
        if (own == 0 || others == 0) continue;
        if (derivesFrom(world, others, own)) return false;
        isFound = isFound || derivesFrom(world, own, others);
    }
    return isFound;
}

/// Moves more specific overloads first. An object matches its bases as exactly as its own class, and `dispatch` picks
/// the first among equal matches.
void putNarrowerFirst(const detail::World& world, Overload* first, Overload* last) {
    for (Overload* overload = first; overload <= last; ++overload) {
        Overload* place =
            std::find_if(first, overload, [&](const Overload& other) { return isNarrower(world, *overload, other); });
        if (place == overload) continue;
        std::rotate(place, overload, overload + 1);
        place->flags = static_cast<std::uint8_t>(place->flags & ~Overload::Last);
        last->flags |= Overload::Last;
    }
}

/// Applies the default of generated code to a function whose options say nothing of its arguments. The receiver of a
/// non-const method keeps each object that is passed by pointer, also in a container, and a setter keeps only the
/// latest. So does a setter with no receiver, through the state. Returns the function's role.
Role keepPointerArguments(std::string_view name, Binding& binding) {
    const Signature& signature = binding.signature;
    if (binding.options.borrows || binding.options.releases || !binding.options.keep_alive.empty()) return Role::Plain;
    const auto takesPointer = [&](int i) {
        return signature.parameters[i].holdsPointers || signature.parameters[i].parameter.nullable;
    };
    const bool isNamedAsSetter =
        name.size() > 3 && name.starts_with("set") && (name[3] == '_' || (name[3] >= 'A' && name[3] <= 'Z'));
    const bool isSetter = isNamedAsSetter && binding.defaults.empty();
    if (signature.count == 1) return isSetter && takesPointer(0) ? Role::Setter : Role::Plain;
    if (signature.count == 0 || !signature.parameters[0].native || !signature.parameters[0].parameter.writable)
        return Role::Plain;
    for (int i = 1; i < signature.count; ++i) {
        if (!takesPointer(i)) continue;
        if (isSetter && signature.count == 2) return Role::Setter;
        binding.options.keep_alive.emplace_back(1, i + 1);
    }
    return Role::Plain;
}

}  // namespace

Binding::Binding(const Signature& described, void* owned, void (*destroy)(void*)) noexcept
    : signature(described), callable(owned, destroy) {}

Binding::Binding(Binding&& other) noexcept = default;

Binding::~Binding() = default;

void Binding::addDefault(Filler fill, Erased source) { defaults.push_back({fill, std::move(source)}); }

void Binding::addOptions(const BindingOptions& more) {
    if (more.policy != ReturnPolicy::Automatic) options.policy = more.policy;
    if (!more.doc.empty()) options.doc = more.doc;
    options.borrows = options.borrows || more.borrows;
    options.releases = options.releases || more.releases;
    options.keep_alive.insert(options.keep_alive.end(), more.keep_alive.begin(), more.keep_alive.end());
}

OverloadSet* OverloadSet::of(const Overload* function) noexcept {
    return function->body == runCallable ? reinterpret_cast<OverloadSet*>(const_cast<Overload*>(function)) - 1
                                         : nullptr;
}

OverloadSet& OverloadSet::of(const Object& function) {
    return *perform(function, [&](Operation& operation) {
        operation.reserve();
        operation.push(function);
        lua_getupvalue(operation.state(), -1, 1);
        return static_cast<OverloadSet*>(lua_touserdata(operation.state(), -1));
    });
}

Object withOverload(StateRef state, const Object& earlier, std::string_view name, Binding binding, Role role) {
    if (!binding.callable) throw std::invalid_argument(std::string(name) + ": the function is null");
    for (const auto& [holder, kept] : binding.options.keep_alive) {
        if (std::min(holder, kept) >= 0 && std::max(holder, kept) <= binding.signature.count) continue;
        throw std::invalid_argument(std::string(name) +
                                    ": keep_alive names an argument that the function does not have");
    }
    return perform(state, [&](Operation& operation) {
        operation.reserve();
        const std::string text = describeSignature(detail::World::of(operation.state()), name, binding);
        auto owned = std::make_unique<Binding>(std::move(binding));
        operation.push(earlier);
        if (earlier.get_type() == Type::Function && lua_tocfunction(operation.state(), -1) != callSet) {
            throw std::invalid_argument(
                std::string(name) +
                " is a function that cannot be given an overload: pick another name, or remove it first");
        }
        operation.protect(1, 1, [&](lua_State* inner) {
            unpackCallables(inner, owned->signature);
            pushNewCallable(inner, owned, text, role);
            pushOverloadSet(inner);
        });
        return operation.capture(-1);
    });
}

void resolveClasses(lua_State* state, OverloadSet& set) {
    if (set.isResolved) return;
    detail::raisingExceptions(state, set.overloads()->signature, [&] {
        for (Overload* overload = set.overloads();; ++overload) {
            Callable& callable = Callable::of(*overload);
            for (int i = 0; i < overload->count; ++i) {
                const TypeInfo* native = callable.signature.parameters[i].native;
                if (!native) continue;
                const detail::Class& type = classOf(state, *native);
                callable.parameters()[i].id = type.id;
                callable.parameters()[i].kind = type.isValue ? Kind::Value : Kind::Object;
            }
            if ((overload->flags & Overload::Last) == 0) continue;
            putNarrowerFirst(detail::World::of(state), set.overloads(), overload);
            return 0;
        }
    });
    set.isResolved = true;
}

Object makeBoundFunction(StateRef state, const Input& name, Binding binding) {
    if (!binding.callable) return makeObject(state, {});
    const bool isNamed = name.kind == Input::Kind::Text;
    const std::string_view text =
        isNamed ? std::string_view(static_cast<const char*>(name.data), name.size) : "a C++ function";
    const Role role = keepPointerArguments(text, binding);
    return withOverload(state, nil, text, std::move(binding), role);
}

Object makeRawFunction(StateRef state, lua_CFunction function) {
    if (!function) return makeObject(state, {});
    return perform(state, [&](Operation& operation) {
        operation.reserve();
        operation.protect(0, 1, [function](lua_State* inner) {
            lua_pushcfunction(inner, function);
            lua_pushcclosure(inner, callRawFunction, 1);
        });
        return operation.capture(-1);
    });
}

void bindOverload(const Table& table, std::string_view name, Binding binding) {
    const Operation whole(table.content().state);
    const RegisteredClass* type = findRegistered(table);
    const std::string path = (type ? type->pathText + "." : "") + std::string(name);
    const Role role = name == "new" ? Role::Constructor : keepPointerArguments(name, binding);
    table.raw_set(name, withOverload(whole.reference(), table.raw_get(name), path, std::move(binding), role));
}

}  // namespace lua_glue::host
